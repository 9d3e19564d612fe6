import { START_DEADLINE_MS, type Tracer, type V1Plugin } from "../contract/plugins.ts"
import { causeOf, type Reporter } from "../contract/reporter.ts"
import type * as V1 from "../contract/v1.ts"
import { settlesWithin } from "../platform/deadline.ts"
import { startPlugins, stopPlugin, type RunningPlugin } from "./start.ts"

/** The hooks that take an input and change an output in place. */
export type TriggerName = Exclude<keyof V1.Hooks, "dispose" | "event" | "config" | "tool" | "auth" | "provider">
export type HookArgs<Name extends TriggerName> = Parameters<NonNullable<V1.Hooks[Name]>>

export interface Provided<Name extends keyof V1.Hooks> {
  plugin: string
  value: NonNullable<V1.Hooks[Name]>
  hooks: V1.Hooks
}

export interface V1RuntimeOptions {
  reporter: Reporter
  tracer?: Tracer
  deadlineMs?: number
  /** Wraps every call into a plugin. */
  enter?<Result>(job: () => Result): Result
  /** Awaited before the hooks of a trigger, if it returns a promise. */
  beforeHooks?(input: { sessionID?: string }): Promise<void> | undefined
}

type AnyHook = (...args: unknown[]) => unknown

/** `opencode run` ends as soon as the session is idle, which is when notifiers begin. */
const LAST_EVENTS_MS = 2000

function isSame(a: V1Plugin, b: V1Plugin): boolean {
  return (
    a.file === b.file && a.factories[0] === b.factories[0] && JSON.stringify(a.options) === JSON.stringify(b.options)
  )
}

/** Holds OpenCode 1 plugins and calls their hooks as OpenCode 1 does. It knows nothing of the host that drives it. */
export class V1Runtime {
  #running: RunningPlugin[] = []
  #provided = new Map<keyof V1.Hooks, unknown[]>()
  #listeners = new Map<(event: V1.Event) => void, (() => void) | undefined>()
  #handling = new Set<Promise<unknown>>()
  #options: V1RuntimeOptions
  readonly enter: <Result>(job: () => Result) => Result

  constructor(options: V1RuntimeOptions) {
    this.#options = options
    this.enter = options.enter ?? ((job) => job())
  }

  get running(): readonly RunningPlugin[] {
    return this.#running
  }

  /** Makes these the running plugins. Those that run already keep their state; the ones left out are disposed. */
  async load(plugins: readonly V1Plugin[], inputFor: (plugin: V1Plugin) => V1.Input): Promise<void> {
    const { reporter, deadlineMs = START_DEADLINE_MS } = this.#options
    const kept = plugins.map((plugin) => this.#running.find((running) => isSame(running.plugin, plugin)))
    // Their hooks stay in force until the replacements have started, so a reloading guard lets nothing through.
    for (const running of this.#running)
      if (!kept.includes(running)) await this.enter(() => stopPlugin(running, reporter, deadlineMs))
    const fresh = plugins.filter((_, index) => !kept[index])
    const started = await this.enter(() => startPlugins(fresh, inputFor, reporter, deadlineMs))
    this.#running = kept.map((running) => running ?? (started.shift() as RunningPlugin))
    this.#provided.clear()
  }

  /** Looks the hooks up afresh, after a plugin has added or removed one. */
  refresh(): void {
    this.#provided.clear()
  }

  /** Each plugin's member of that name, in plugin order. */
  provided<Name extends keyof V1.Hooks>(name: Name): readonly Provided<Name>[] {
    let found = this.#provided.get(name)
    if (!found) {
      found = this.#running.flatMap(({ plugin, hooks: all }) =>
        all.filter((hooks) => hooks[name]).map((hooks) => ({ plugin: plugin.name, value: hooks[name], hooks })),
      )
      this.#provided.set(name, found)
    }
    return found as Provided<Name>[]
  }

  uses(...names: (keyof V1.Hooks)[]): boolean {
    return names.some((name) => this.provided(name).length > 0)
  }

  /** Plugin tools by name. A later plugin's tool replaces an earlier one's. */
  tools(): Map<string, { plugin: string; definition: V1.ToolDefinition }> {
    return new Map(
      this.provided("tool").flatMap(({ plugin, value }) =>
        Object.entries(value).map(([name, definition]) => [name, { plugin, definition }] as const),
      ),
    )
  }

  /** Calls the hooks one after another. A throw skips the later ones and reaches the caller. */
  async trigger<Name extends TriggerName, Output extends HookArgs<Name>[1]>(
    name: Name,
    input: HookArgs<Name>[0],
    output: Output,
  ): Promise<Output> {
    const ready = this.#options.beforeHooks?.(input as { sessionID?: string })
    if (ready) await ready
    for (const provided of this.provided(name)) await this.#call(name, provided, [input, output])
    return output
  }

  /** Lets each plugin change the config. One that throws is reported, and the others go on. */
  async configure(config: V1.Config, afterEach?: (plugin: string) => void): Promise<void> {
    for (const provided of this.provided("config")) {
      await this.#callReporting("config", provided, [config])
      afterEach?.(provided.plugin)
    }
  }

  /** Delivers an event without waiting for the hooks. */
  emit(event: V1.Event): void {
    for (const provided of this.provided("event")) {
      const handled = this.#callReporting("event", provided, [{ event }])
      this.#handling.add(handled)
      void handled.then(() => this.#handling.delete(handled))
    }
    for (const listener of this.#listeners.keys()) listener(event)
  }

  /** Follows the emitted events until the returned function is called, or `onDispose` is. */
  listen(listener: (event: V1.Event) => void, onDispose?: () => void): () => void {
    this.#listeners.set(listener, onDispose)
    return () => this.#listeners.delete(listener)
  }

  async dispose(): Promise<void> {
    await settlesWithin(LAST_EVENTS_MS, Promise.all(this.#handling))
    await this.load([], () => undefined as never)
    for (const onDispose of this.#listeners.values()) onDispose?.()
    this.#listeners.clear()
  }

  #call<Name extends keyof V1.Hooks>(hook: Name, { plugin, value, hooks }: Provided<Name>, args: unknown[]): unknown {
    const { tracer } = this.#options
    const run = (): unknown => this.enter(() => (value as AnyHook).apply(hooks, args))
    return tracer ? tracer({ plugin, hook, args }, async () => void (await run())) : run()
  }

  async #callReporting<Name extends keyof V1.Hooks>(
    hook: Name,
    provided: Provided<Name>,
    args: unknown[],
  ): Promise<void> {
    try {
      await this.#call(hook, provided, args)
    } catch (error) {
      this.#options.reporter.problem({ subject: provided.plugin, cause: `its ${hook} hook threw: ${causeOf(error)}` })
    }
  }
}
