import type { Generation } from "../../contract/plugins.ts"
import type { Reporter } from "../../contract/reporter.ts"
import type * as V1 from "../../contract/v1.ts"
import type * as V2 from "../../contract/v2.ts"
import type { ToolTranslator } from "../../translate/tools.ts"
import type { V1Runtime } from "../../v1/runtime.ts"
import type { Sessions } from "./sessions.ts"

/**
 * What each hook family is given. A family is a function `(bridge) => Promise<void>` that registers what the running
 * plugins use. All families run again when a plugin is edited, and what they registered before is then disposed.
 */
export interface Bridge {
  ctx: V2.Context
  runtime: V1Runtime
  reporter: Reporter
  directory: string
  worktree: string
  /** Reads the user's config afresh, merged as OpenCode 1 merges it. */
  readConfig(): Promise<V1.Config>
  /** The config after the plugins' `config` hooks, once they have run. */
  config?: V1.Config
  /** Whether `permission.ask` may also allow what the rules would ask about. */
  permissionAsk: "tighten" | "decide"
  /** Translates tool calls into each generation's names. */
  tools: Record<Generation, ToolTranslator>
  sessions: Sessions
  /** Sends plugins an OpenCode 1 event. */
  publish(type: string, properties: object): void
  /** Undoes something at the next reload, or when plugspan unloads. */
  onStop(undo: () => unknown): void
}
