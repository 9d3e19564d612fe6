import type { Generation } from "../contract/generation.ts"
import type { LogLevel, Toast } from "../contract/reporter.ts"

/** An event as the host sends it: OpenCode 1 fills `properties`, OpenCode 2 `data`. */
export interface HostEvent {
  type: string
  properties?: Record<string, unknown>
  data?: Record<string, unknown>
}

export interface LogEntry {
  level: LogLevel
  message: string
  /** The whole line, with the fields that go with the message. */
  line: string
}

export interface PermissionRequest {
  id: string
  sessionID: string
  /** The permission's name on this host, such as `bash` or `shell`. */
  action: string
  resources: string[]
}
export type PermissionReply = "once" | "always" | "reject"

/** What a host tells whoever drives it. */
export interface Observer {
  event(event: HostEvent): void
  log(entry: LogEntry): void
  toast(toast: Toast): void
  permission(request: PermissionRequest): Promise<PermissionReply>
}

/** One OpenCode, real or standalone. A method that starts work resolves once its last event has been observed. */
export interface Driver {
  createSession(title: string | undefined): Promise<string>
  prompt(session: string, text: string, agent: string | undefined): Promise<void>
  command(session: string, name: string, args: string): Promise<void>
  compact(session: string): Promise<void>
  api(method: string, route: string, body?: unknown): Promise<unknown>
  close(): Promise<void>
}

export const payloadOf = (event: HostEvent): Record<string, unknown> => event.properties ?? event.data ?? {}

export interface PluginStatus {
  name: string
  /** Unknown for a plugin that could not be imported. */
  api?: Generation
  status: "native" | "bridged" | "failed"
  cause?: string
}
