import { WRAPS_SETUP } from "../contract/dual.ts"
import { START_DEADLINE_MS, type V2Plugin } from "../contract/plugins.ts"
import { causeOf } from "../contract/reporter.ts"
import type * as V2 from "../contract/v2.ts"
import { settlesWithin, START_TURN_MS } from "../platform/deadline.ts"
import { Catalogs, type Domain } from "./catalogs.ts"
import { createContext } from "./context.ts"
import { Events } from "./events.ts"
import { Hooks } from "./hooks.ts"
import type { V2Host } from "./host.ts"
import { RunningPlugin } from "./running.ts"

/** A plugin that parks may not be awaiting that call at all, so it gets this long to finish regardless. */
const PARKED_MS = 100

async function setUp(plugin: V2Plugin, ctx: V2.Context): Promise<unknown> {
  const { definition } = plugin
  if (typeof definition.effect !== "function" || WRAPS_SETUP in definition) return (definition as V2.Plugin).setup(ctx)
  const { startEffectPlugin } = await import("./effect-plugin.ts")
  return startEffectPlugin(definition.effect.bind(definition), ctx, plugin)
}

/** Holds OpenCode 2 plugins and runs them as OpenCode 2 does. It knows nothing of the host that drives it. */
export class V2Runtime {
  readonly host: V2Host
  readonly hooks: Hooks
  readonly catalogs: Catalogs
  readonly events: Events
  readonly plugins: RunningPlugin[] = []
  /** Settles when every plugin has started, failed or missed its deadline, parked ones included. */
  started: Promise<unknown> = Promise.resolve()
  #listeners = new Set<(catalog?: Domain) => void>()
  #emitted = 0

  constructor(host: V2Host) {
    const changed = (catalog?: Domain): void => this.#listeners.forEach((listener) => listener(catalog))
    this.host = host
    this.hooks = new Hooks(host, () => changed())
    this.events = new Events(host, () => changed())
    this.catalogs = new Catalogs(host, changed)
  }

  /** Tells of every hook or subscription that comes or goes, and of each catalog that must be built again. */
  onChange(listener: (catalog?: Domain) => void): void {
    this.#listeners.add(listener)
  }

  /** Starts the plugins in order. One that fails is reported and costs the others nothing. */
  async start(plugins: readonly V2Plugin[]): Promise<void> {
    const starts: Promise<unknown>[] = []
    const turns: Promise<unknown>[] = []
    for (const plugin of plugins) {
      const running = new RunningPlugin(plugin, this.plugins.length, this.host.reporter)
      const twin = this.plugins.find((other) => other.plugin.definition.id === plugin.definition.id)
      if (twin) {
        running.report(`it is skipped, because ${twin.plugin.name} has the same id "${plugin.definition.id}"`)
        continue
      }
      this.plugins.push(running)
      const turn = new Promise<void>((resolve) => {
        starts.push(this.#start(running, () => void setTimeout(resolve, PARKED_MS)).then(resolve))
      })
      turns.push(turn)
      await settlesWithin(START_TURN_MS, turn)
    }
    this.started = Promise.all(starts)
    await Promise.all(turns)
  }

  /** Calls a hook ("tool.execute.before") of each plugin in turn. A throw skips the later ones and reaches the caller. */
  trigger<Event extends object>(hook: string, event: Event): Promise<Event> {
    return this.hooks.trigger(hook, event)
  }

  /** Delivers an event of this project without waiting for its readers. */
  emit(type: string, data: object, located = true): void {
    if (!this.events.wanted(type)) return
    const created = Date.now()
    const id = `evt_${created.toString(16)}${(this.#emitted++).toString(16).padStart(8, "0")}`
    this.events.emit({
      id,
      created,
      type,
      data,
      ...(located && { location: { directory: this.host.location.directory } }),
    })
  }

  /** The envelope in which most listings come. */
  located<Data>(data: Data): { location: { directory: string }; data: Data } {
    return { location: { directory: this.host.location.directory }, data }
  }

  /** Stops the plugins, last first. */
  async dispose(): Promise<void> {
    this.#listeners.clear()
    for (const running of this.plugins.splice(0).reverse()) {
      const stopped = running.stop().catch((error) => running.report(`its cleanup threw: ${causeOf(error)}`))
      await this.#withinDeadline(running, stopped, "its cleanup did not finish")
      running.release()
    }
  }

  async #start(running: RunningPlugin, park: () => void): Promise<void> {
    const began = performance.now()
    const attempt = setUp(running.plugin, createContext(this, running, park))
      .then((cleanup) => running.started(cleanup))
      .catch((error) => {
        running.report((running.failure = `it threw while starting: ${causeOf(error)}`))
        running.release()
      })
    // What a late plugin has registered stays in force, as on OpenCode 2.
    await this.#withinDeadline(running, attempt, "it did not finish starting")
    running.startMs = performance.now() - began
  }

  async #withinDeadline(running: RunningPlugin, work: Promise<void>, fault: string): Promise<void> {
    const { deadlineMs = START_DEADLINE_MS } = this.host
    if (!(await settlesWithin(deadlineMs, work))) running.report(`${fault} in ${deadlineMs / 1000} s`)
  }
}
