import type { Generation } from "../contract/generation.ts"
import type { Toast } from "../contract/reporter.ts"
import type { ModelRequest, OfferedTool } from "../host/chat.ts"
import type { HostEvent, LogEntry, PermissionReply, PermissionRequest, PluginStatus } from "../host/driver.ts"
import type { Step } from "../host/model.ts"

/** A path or file URL. A standalone host also takes an imported module, factory or definition. */
export type PluginSource = string | URL | object
export type PluginEntry = PluginSource | readonly [PluginSource, Record<string, unknown>]

/** Contents by path. A path is relative to the project, or starts with `~/`. An object is written as JSON. */
export type Files = Record<string, string | object>

export type PermissionPolicy =
  | PermissionReply
  | ((request: PermissionRequest) => PermissionReply | Promise<PermissionReply>)

export interface HostOptions {
  /** The OpenCode to behave as. */
  as: Generation
  /** Runs the installed OpenCode, or the binary at this path, instead of the standalone host. */
  real?: boolean | string
  /** Plugins of either generation. A relative path starts at the current directory. */
  plugins?: readonly PluginEntry[]
  files?: Files
  /** The project's `opencode.json`. */
  config?: Record<string, unknown>
  /** Added to the `opencode.json` in the home folder. */
  globalConfig?: Record<string, unknown>
  /** plugspan's own options, or `false` for an OpenCode without plugspan. */
  plugspan?: Record<string, unknown> | false
  /** The model's id. `gpt-5` gets the patch tool instead of `edit` and `write`. */
  model?: string
  env?: Record<string, string | undefined>
  /** Fake programs to put on `PATH`, each with what it prints. `commands` lists their runs. */
  programs?: Record<string, string>
  /** The answer to permission requests. The default is `once`. */
  permissions?: PermissionPolicy
}

export interface TurnOptions {
  /** Continues this session instead of starting one. */
  session?: string
  agent?: string
  /** The new session's title. With `false`, OpenCode asks the model for one. */
  title?: string | false
  /** Steps for child sessions and for prompts that plugins send, by a word of the prompt. */
  scripts?: Record<string, readonly Step[]>
}

export interface Call {
  id: string
  /** The name and the arguments as the model sent them to this host. */
  tool: string
  args: Record<string, unknown>
  status: "completed" | "error"
  /** The text that the model gets. */
  output: string
}

export interface Turn {
  session: string
  calls: Call[]
  /** The model's last text, as the host stored it. */
  text: string
  /** Why the turn failed, if it did. */
  error: string | undefined
  /** The system prompt and the tools of the turn's first request. */
  system: string
  tools: Record<string, OfferedTool>
  /** The turn's last request, which holds the whole conversation. Reading it throws if there was none. */
  readonly request: ModelRequest
  /** All requests and events during the turn, those of other sessions too. */
  requests: ModelRequest[]
  events: HostEvent[]
}

export interface Host extends AsyncDisposable {
  readonly as: Generation
  readonly real: boolean
  /** The temporary project and home. */
  readonly directory: string
  readonly home: string
  /** The scripted model's base URL. Any other path there answers with a short page. Real hosts only. */
  readonly modelUrl: string

  /** How each plugin loaded. Standalone hosts only: a real one says it in `logs`. */
  readonly plugins: readonly PluginStatus[]

  /** Plays a turn of one tool call. The tool really runs. */
  call(tool: string, args?: Record<string, unknown>, options?: TurnOptions): Promise<Call>
  /** Sends a prompt. The model answers with one step a request, then with "done". */
  turn(prompt?: string, steps?: readonly Step[], options?: TurnOptions): Promise<Turn>
  command(name: string, args?: string, steps?: readonly Step[], options?: TurnOptions): Promise<Turn>
  compact(session: string): Promise<Turn>

  /** Everything since the start, in order. */
  readonly requests: readonly ModelRequest[]
  readonly events: readonly HostEvent[]
  readonly toasts: readonly Toast[]
  readonly logs: readonly LogEntry[]
  readonly permissions: readonly PermissionRequest[]
  /** Each run of one of the `programs`: its name, then its arguments. */
  readonly commands: readonly string[][]

  /** Waits until `check` returns something truthy. For work that goes on after a turn, such as an event hook. */
  until<Value>(check: () => Value | Promise<Value>, timeoutMs?: number): Promise<NonNullable<Value>>
  read(file: string): string
  write(files: Files): void
  /** Calls the host's HTTP API for this project, and returns the parsed body. Throws on an error status. */
  api<Body = unknown>(method: string, route: string, body?: unknown): Promise<Body>
  /** Stops the host, which runs the plugins' cleanup, and keeps the files. */
  stop(): Promise<void>
  /** Stops the host and deletes its files. */
  close(): Promise<void>
}
