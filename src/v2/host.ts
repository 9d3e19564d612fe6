import type { Tracer } from "../contract/plugins.ts"
import type { Reporter } from "../contract/reporter.ts"
import type { Editors } from "./editors.ts"

export interface Caller {
  /** The plugin that calls, as its user knows it. */
  plugin: string
  /** Says that the answer cannot come before `start` returns, so `start` must not wait for this plugin. */
  park(): void
}

/** What answers `ctx`, keyed by dotted path ("session.get"). A method returns what the promise API resolves to. */
export type Methods = Record<string, (input: never, caller: Caller) => unknown>

/** What a driver gives the runtime. */
export interface V2Host {
  /** Completes "… is not available on". */
  name: string
  app: { name: string; version: string; channel: string }
  location: { directory: string; project: { id: string; directory: string; canonical: string } }
  /** Looked up on each call, so a driver can add to it once it has the runtime. */
  methods: Methods
  /** Fills a catalog with the host's own entries, before any plugin's transform. */
  seeds?: { [Domain in keyof Editors]?: (editor: Editors[Domain]) => void }
  /** Whether the host ever triggers this hook ("session.retry"). Registering another is reported. */
  fires?(hook: string): boolean
  /** Whether the host ever emits this event. A subscription that can get nothing is logged. */
  sends?(type: string): boolean
  /** Where `ctx.storage` keeps its files. */
  storageFolder: string
  reporter: Reporter
  tracer?: Tracer
  deadlineMs?: number
}
