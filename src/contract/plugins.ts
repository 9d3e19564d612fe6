import type { Problem } from "./reporter.ts"
import type * as V1 from "./v1.ts"

export type { Generation } from "./generation.ts"

/** An imported OpenCode 1 plugin, not started yet. A file in `tools/` is one whose factory returns its tools. */
export interface V1Plugin {
  /** The package name, or the file as its user would name it. */
  name: string
  file: string
  options?: Record<string, unknown>
  factories: V1.Factory[]
}

/** An imported OpenCode 2 plugin, not started yet. An `effect` plugin keeps that member instead of `setup`. */
export interface V2Plugin {
  name: string
  file: string
  options?: Record<string, unknown>
  definition: { id: string; setup?: unknown; effect?: unknown }
  /** A folder from which `effect` resolves, for a plugin that has none installed. */
  effectFolder?: string
}

/** What one OpenCode would load for a project, in its order. */
export interface LoadedPlugins<Plugin> {
  plugins: Plugin[]
  problems: Problem[]
}

/** One hook call, as a runtime shows it to whoever traces it. `run` makes the call. */
export interface HookCall {
  plugin: string
  hook: string
  /** What the hook is given: V1's input and output, or V2's one event. */
  args: readonly unknown[]
}
export type Tracer = (call: HookCall, run: () => Promise<void>) => Promise<void>

/** How long a plugin may take to import or to start before the others go on without it. */
export const START_DEADLINE_MS = 30_000
