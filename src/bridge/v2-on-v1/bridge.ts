import { setTimeout as sleep } from "node:timers/promises"
import type { Event } from "@opencode-ai/sdk/v2"
import { causeOf } from "../../contract/reporter.ts"
import type * as V1 from "../../contract/v1.ts"
import type { Env } from "../../load/options.ts"
import type { Methods, V2Host } from "../../v2/host.ts"
import { V2Runtime } from "../../v2/runtime.ts"
import { type Api, apiOf } from "./api.ts"
import { Failures } from "./failures.ts"
import { Sessions } from "./sessions.ts"
import { ToolNames } from "./tool-names.ts"

type HookName = Exclude<keyof V1.Hooks, "dispose" | "event" | "config" | "tool" | "auth" | "provider">
type Handler<Name extends HookName> = (...args: Parameters<NonNullable<V1.Hooks[Name]>>) => unknown
type AnyHandler = (...args: unknown[]) => unknown

/** Whether some plugin has a use for a handler just now. */
export type Needed = () => boolean
export type EventHandlers = {
  [Type in Event["type"]]?: (properties: Extract<Event, { type: Type }>["properties"]) => unknown
}

const LAST_EVENTS_MS = 2000

/**
 * What the hook families share. OpenCode 1 looks a hook up on every call, so `hooks` holds at each moment only those
 * that some plugin needs.
 */
export class Bridge {
  readonly hooks: V1.Hooks = {}
  readonly input: V1.Input
  readonly env: Env
  readonly runtime: V2Runtime
  readonly api: Api
  readonly sessions: Sessions
  readonly names: ToolNames
  readonly failures = new Failures()
  /** OpenCode 1 answers no call before it has started, and would start again for one after it has stopped. */
  state: "starting" | "running" | "stopped" = "starting"
  /** The user's config, once OpenCode 1 has handed it over. */
  config: V1.Config = {}
  #pending = new Set<Promise<unknown>>()
  #handlers = new Map<HookName, { needed: Needed; run: AnyHandler }[]>()
  #listeners: { needed: Needed; handlers: EventHandlers }[] = []
  #stragglers?: Promise<unknown>

  constructor(input: V1.Input, env: Env, host: V2Host) {
    const api = apiOf(input.client)
    this.input = input
    this.env = env
    this.runtime = new V2Runtime(host)
    this.api = (...call) =>
      this.state === "stopped" ? Promise.reject(new Error("OpenCode is shutting down")) : api(...call)
    this.names = new ToolNames(this.runtime.catalogs)
    this.sessions = new Sessions(this)
    this.runtime.onChange(() => this.refresh())
  }

  /** Whether hooks are held back, because some plugin has not finished starting. */
  get isHeld(): boolean {
    return this.state === "starting" || this.#stragglers !== undefined
  }

  /** Whether any plugin has one of these OpenCode 2 hooks. */
  uses(...hooks: string[]): Needed {
    return () => hooks.some((hook) => this.runtime.hooks.has(hook))
  }

  /** Handlers of one hook run in the order that they were added. */
  on<Name extends HookName>(name: Name, needed: Needed, run: Handler<Name>): void {
    this.#handlers.set(name, [...(this.#handlers.get(name) ?? []), { needed, run: run as AnyHandler }])
  }

  onEvents(needed: Needed, handlers: EventHandlers): void {
    this.#listeners.push({ needed, handlers })
  }

  /** Adds methods that OpenCode 1's server answers. */
  provide(methods: Methods): void {
    for (const [path, method] of Object.entries(methods)) {
      this.runtime.host.methods[path] = (input, caller) => {
        if (this.state === "starting") caller.park()
        return method(input, caller)
      }
    }
  }

  report(plugins: readonly string[], cause: string): void {
    this.runtime.host.reporter.problem({ subject: plugins.join(", ") || "plugspan", cause })
  }

  /** For work that nothing awaits. */
  background(what: string, job: () => unknown): Promise<void> {
    return (async () => void (await job()))().catch((error) => this.#failed(what, error))
  }

  /** Marks work that must be over before the plugins stop. */
  track<Result>(work: Promise<Result>): Promise<Result> {
    const forget = (): unknown => this.#pending.delete(work)
    this.#pending.add(work)
    work.then(forget, forget)
    return work
  }

  /** `opencode run` exits as its turn ends, so the plugins get a moment to act on the last events. */
  async stop(): Promise<void> {
    const patience = Date.now() + LAST_EVENTS_MS
    this.state = "stopped"
    while ((this.#pending.size > 0 || !this.runtime.events.drained) && Date.now() < patience) await sleep(10)
    await this.runtime.dispose()
  }

  /** Holds every hook back until the parked plugins have started, so that no call slips past a guard. */
  async holdForStragglers(): Promise<void> {
    this.#stragglers = this.runtime.started
    this.refresh()
    await this.#stragglers
    this.#stragglers = undefined
    this.refresh()
  }

  refresh(): void {
    const hooks = this.hooks as Record<string, unknown>
    for (const [name, handlers] of this.#handlers) {
      if (this.#stragglers || handlers.some(({ needed }) => needed()))
        hooks[name] ??= (...args: unknown[]) => this.#call(name, args)
      else delete hooks[name]
    }
    if (this.#stragglers || this.#listeners.some(({ needed }) => needed()))
      hooks.event ??= async ({ event }: { event: Event }) => this.#hear(event)
    else if (delete hooks.event) this.sessions.forget()
  }

  async #call(name: HookName, args: unknown[]): Promise<void> {
    if (this.#stragglers) await this.#stragglers
    for (const { needed, run } of this.#handlers.get(name) ?? []) if (needed()) await run(...args)
  }

  #hear({ type, properties }: Event): void {
    const failed = (error: unknown): void => this.#failed(`Handling ${type}`, error)
    for (const { needed, handlers } of this.#listeners) {
      const handler = handlers[type] as AnyHandler | undefined
      // What is known of sessions stays true for as long as any event is heard.
      if (!handler || (handlers !== this.sessions.handlers && !needed())) continue
      try {
        const outcome = handler(properties)
        if (outcome instanceof Promise) outcome.catch(failed)
      } catch (error) {
        failed(error)
      }
    }
  }

  #failed(what: string, error: unknown): void {
    if (this.state !== "stopped") this.report([], `${what} failed: ${causeOf(error)}`)
  }
}
