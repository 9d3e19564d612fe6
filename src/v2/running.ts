import type { V2Plugin } from "../contract/plugins.ts"
import type { Reporter } from "../contract/reporter.ts"
import type * as V2 from "../contract/v2.ts"

/** One started plugin, and everything that it must undo when it stops. */
export class RunningPlugin {
  readonly plugin: V2Plugin
  /** Its place in plugin order. */
  readonly rank: number
  /** Why it does not run, if it does not. */
  failure?: string
  startMs = 0
  #reporter: Reporter
  #undo: Set<() => void> | undefined = new Set()
  #cleanup?: V2.Cleanup

  constructor(plugin: V2Plugin, rank: number, reporter: Reporter) {
    this.plugin = plugin
    this.rank = rank
    this.#reporter = reporter
  }

  report(cause: string): void {
    this.#reporter.problem({ subject: this.plugin.name, cause })
  }

  /** Ties `undo` to this plugin's life. What a stopped plugin registers is undone at once. */
  own(undo: () => void): V2.Registration {
    if (this.#undo) this.#undo.add(undo)
    else undo()
    return { dispose: async () => void (this.#undo?.delete(undo) && undo()) }
  }

  /** Takes what `setup` returned. */
  async started(cleanup: unknown): Promise<void> {
    if (typeof cleanup !== "function") return
    if (this.#undo) this.#cleanup = cleanup as V2.Cleanup
    else await cleanup()
  }

  /** Runs the plugin's own cleanup while its registrations still stand, then undoes those, last first. */
  async stop(): Promise<void> {
    const cleanup = this.#cleanup
    this.#cleanup = undefined
    try {
      await cleanup?.()
    } finally {
      this.release()
    }
  }

  release(): void {
    const undo = [...(this.#undo ?? [])].reverse()
    this.#undo = undefined
    for (const step of undo) step()
  }
}

/** Entries that plugins register under a name, kept in plugin order. */
export class Registry<Entry extends { owner: RunningPlugin; rank?: number }> {
  #entries = new Map<string, readonly Entry[]>()
  #onChange: (name: string) => void

  constructor(onChange: (name: string) => void) {
    this.#onChange = onChange
  }

  /** A list never changes once it is handed out, so a call in flight is not disturbed. */
  get(name: string): readonly Entry[] {
    return this.#entries.get(name) ?? []
  }

  add(name: string, entry: Entry): V2.Registration {
    const change = (entries: Entry[]): void => {
      this.#entries.set(name, entries)
      this.#onChange(name)
    }
    change([...this.get(name), entry].sort((a, b) => (a.rank ?? a.owner.rank) - (b.rank ?? b.owner.rank)))
    return entry.owner.own(() => change(this.get(name).filter((other) => other !== entry)))
  }
}
