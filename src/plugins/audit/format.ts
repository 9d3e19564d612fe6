import { createHash } from "node:crypto"
import { readdirSync } from "node:fs"
import path from "node:path"
import { userFolder } from "../../platform/folders.ts"

export const FORMAT_VERSION = 1
export const OUTCOMES = ["completed", "error", "blocked"] as const

/** One line of the log. */
export interface Entry {
  v: typeof FORMAT_VERSION
  /** When the call started, in ISO 8601 and UTC. */
  time: string
  session: string
  /** The calls made inside code mode share the id of their `execute` call. */
  call: string
  agent: string
  tool: string
  outcome: (typeof OUTCOMES)[number]
  durationMs: number
  /** A shell command's exit code. */
  exit?: number
  error?: string
  input: unknown
}

const SEGMENT = /^audit-(\d+)\.jsonl$/

export function segmentFile(folder: string, number: number): string {
  return path.join(folder, `audit-${String(number).padStart(6, "0")}.jsonl`)
}

/** The numbers of the log's files, oldest first. */
export function segmentsIn(folder: string): number[] {
  const numbers = readdirSync(folder).flatMap((name) => SEGMENT.exec(name)?.[1] ?? [])
  return numbers.map(Number).sort((a, b) => a - b)
}

/** Outside the project, where neither git nor the agent's searches and clean-ups reach it. */
export function defaultFolder(root: string): string {
  const state = userFolder("state")
  const hash = createHash("sha256").update(path.resolve(root)).digest("hex").slice(0, 10)
  return path.join(state, "plugspan", "audit", `${path.basename(root).slice(0, 40)}-${hash}`)
}
