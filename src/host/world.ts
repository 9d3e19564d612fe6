import type { SessionInfo } from "@opencode/client"
import type { Generation, Tracer } from "../contract/plugins.ts"
import type { Reporter } from "../contract/reporter.ts"
import { newID } from "../translate/ids.ts"
import type { Activity } from "./activity.ts"
import type { Observer } from "./driver.ts"
import type { ScriptedModel } from "./model.ts"

/** The releases whose behaviour the standalone host has. */
export const VERSIONS: Record<Generation, string> = { v1: "1.19.5", v2: "2.2.5" }

/** Where a standalone host runs, and who watches it. */
export interface Setting {
  as: Generation
  directory: string
  /** The environment of the shell tool. It also says where the home and the global config are. */
  env: NodeJS.ProcessEnv
  /** Where plugins' storage and long tool outputs go. */
  dataFolder: string
  model: ScriptedModel
  observer: Observer
  tracer?: Tracer
  /** With `false`, no MCP server is started. */
  mcp?: boolean
}

/** What the parts of a running host share. */
export interface World extends Setting {
  worktree: string
  reporter: Reporter
  activity: Activity
}

export const PROJECT_ID = "global"

export function blankSession({ directory }: World, parentID: string | undefined): SessionInfo {
  const time = { created: Date.now(), updated: Date.now() }
  return {
    id: newID("ses"),
    projectID: PROJECT_ID,
    ...(parentID && { parentID }),
    cost: 0,
    tokens: tokensOf(0, 0),
    time,
    location: { directory },
  }
}

export function tokensOf(input: number, output = 2): SessionInfo["tokens"] {
  return { input, output, reasoning: 0, cache: { read: 0, write: 0 } }
}

/** The name of the plugin that holds the plugins of the other generation. */
export const BRIDGE = "plugspan"
