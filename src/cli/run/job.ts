import type { Generation } from "../../contract/plugins.ts"
import type { Problem, Toast } from "../../contract/reporter.ts"
import type { LogEntry, PermissionReply, PermissionRequest, PluginStatus } from "../../host/driver.ts"
import type { ToolStep } from "../../host/model.ts"
import type { Call } from "../../testing/types.ts"
import type { TracedHook } from "./trace.ts"

/** What the user asked `plugspan run` for. */
export interface Job {
  as: Generation
  real: boolean
  directory: string
  /** Absolute paths and package specs. With none, the project's plugins are loaded. */
  plugins: string[]
  options?: Record<string, unknown>
  calls: ToolStep[]
  prompt?: string
  command?: { name: string; args: string }
  agent?: string
  model?: string
  answer: PermissionReply
}

/** What `--json` prints. */
export interface Report {
  version: 1
  as: Generation
  /** What the plugins ran on: a real OpenCode, or the standalone host on Node or Bun. */
  runtime: "opencode" | "node" | "bun"
  plugins: PluginStatus[]
  problems: Problem[]
  tools: { name: string; description: string; parameters: object }[]
  system: string
  /** The user's message as the model got it. */
  prompt: string
  /** A call is skipped when the turn ended before it. */
  calls: (Omit<Call, "status"> & { status: Call["status"] | "skipped" })[]
  error?: string
  hooks: TracedHook[]
  permissions: PermissionRequest[]
  toasts: Toast[]
  logs: LogEntry[]
}

export interface Imported {
  problems: Problem[]
  files: string[]
}

/** What the process that holds the plugins can be told. It answers each order with one `Outcome`. */
export interface Orders {
  import(job: Job): Promise<Imported>
  /** Starts the plugins, the first time, and plays the turn in a new session. */
  play(): Promise<Report>
  /** Runs the plugins' cleanup. */
  stop(): Promise<Problem[]>
}

export type Outcome = { order: keyof Orders } & ({ value: unknown } | { error: string })
