import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import type { Generation } from "../contract/plugins.ts"
import { causeOf } from "../contract/reporter.ts"
import type { Place, PluginOptions, Source } from "../load/options.ts"
import { askChild } from "../platform/child.ts"

export interface StartRequest extends Required<Place> {
  as: Generation
  spec: string
  options?: PluginOptions
  dataFolder: string
}

export interface Start {
  hooks: string[]
  tools: string[]
  startMs?: number
  /** Why it does not run, if it does not. */
  failure?: string
  /** What else the host had to say about it. */
  remarks: string[]
}

/** Starts a plugin in a process of its own, with empty storage. One that hangs or ends the process has failed. */
export async function startAlone(
  as: Generation,
  source: Source,
  place: Required<Place>,
  deadlineMs: number,
): Promise<Start> {
  const { directory, worktree, env } = place
  const dataFolder = fs.mkdtempSync(path.join(os.tmpdir(), "plugspan-doctor-"))
  const request: StartRequest = {
    as,
    spec: source.target,
    options: source.options,
    dataFolder,
    directory,
    worktree,
    env,
  }
  try {
    return await askChild<Start>("doctor/start.entry", request, { directory, env, deadlineMs })
  } catch (error) {
    return { hooks: [], tools: [], remarks: [], failure: `while starting, ${causeOf(error)}` }
  } finally {
    fs.rmSync(dataFolder, { recursive: true, force: true })
  }
}
