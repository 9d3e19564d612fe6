import type { Generation, LoadedPlugins } from "../contract/plugins.ts"
import type { Env } from "../platform/programs.ts"

export type { Env }
export type PluginOptions = Record<string, unknown>

/** Where an OpenCode is started. */
export interface Place {
  directory: string
  worktree: string
  /** HOME, the XDG folders and OpenCode's variables come from here. Default: `process.env`. */
  env?: Env
}

export interface LoadOptions extends Place {
  /** The host that runs. When it is not of the API asked for, whatever it runs by itself is left out. */
  inside: Generation
  /** Load these instead of what the config names. Paths are relative to `directory`. */
  specs?: readonly (string | readonly [string, PluginOptions])[]
  /** With `false`, a package that is not cached is a problem and nothing is downloaded. */
  install?: boolean
  /** Called before any plugin is imported, to bring the copy of the remote policies up to date. */
  refreshPolicies?(): Promise<void>
  /** Told about each install, which can take a while. */
  progress?(message: string): void
}

/** A plugin as the user named it, or a file found in a folder. */
export interface Source {
  kind: "path" | "package" | "tools"
  /** An absolute path, or a package spec. */
  target: string
  options?: PluginOptions
  /** The config file that lists it, or the config folder that holds it. */
  origin: string
  /** If it is listed: the entry as written, the list, and its place there. */
  spec?: string
  key?: string
  index?: number
}

export interface Loaded<Plugin> extends LoadedPlugins<Plugin> {
  /** What `watchPlugins` should watch: local plugins with their helpers, their folders, and the config files. */
  files: string[]
  /** plugspan's own options, if it is listed. It is never among `plugins`. */
  self?: PluginOptions
}
