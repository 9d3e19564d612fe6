import { EVENTS } from "../contract/events.ts"
import type { V2Host } from "./host.ts"
import { Registry, type RunningPlugin } from "./running.ts"

export interface V2Event {
  id: string
  type: string
  created: number
  data: object
  location?: { directory: string }
}

export interface SubscribeOptions {
  types?: readonly string[]
  signal?: AbortSignal
}

interface Subscriber {
  owner: RunningPlugin
  types?: ReadonlySet<string>
  push(event: V2Event): void
  /** Whether it has asked for more than it has been given. */
  isWaiting(): boolean
}

/** A subscriber that falls this far behind has stopped reading, and is closed so that memory stays flat. */
const BACKLOG_LIMIT = 100_000
const ALL = "subscribers"

export class Events {
  #registry: Registry<Subscriber>
  #host: V2Host

  constructor(host: V2Host, onChange: () => void) {
    this.#host = host
    this.#registry = new Registry(onChange)
  }

  /** Whether anyone listens: to this type, or at all. */
  wanted(type?: string): boolean {
    return this.#registry.get(ALL).some(({ types }) => !type || !types || types.has(type))
  }

  /** Whether every subscriber has finished with what it was given. */
  get drained(): boolean {
    return this.#registry.get(ALL).every((subscriber) => subscriber.isWaiting())
  }

  emit(event: V2Event): void {
    for (const { types, push } of this.#registry.get(ALL)) if (!types || types.has(event.type)) push(event)
  }

  subscribe(owner: RunningPlugin, options: SubscribeOptions = {}): AsyncIterable<V2Event> {
    const { types = [] } = options
    const isKnown = (type: string): boolean => type.startsWith("rpc.") || EVENTS.v2.includes(type)
    const isSent = (type: string): boolean => isKnown(type) && (this.#host.sends?.(type) ?? true)
    // A plugin may list a rare event beside those that it lives on.
    for (const type of types.filter(types.some(isSent) ? (one) => !isKnown(one) : () => true)) {
      const cause = `the event "${type}" is never sent on ${this.#host.name}`
      this.#host.reporter.log("warn", `plugspan: ${owner.plugin.name}: ${cause}`)
    }
    return { [Symbol.asyncIterator]: () => this.#open(owner, options) }
  }

  #open(owner: RunningPlugin, { types, signal }: SubscribeOptions): AsyncIterator<V2Event> {
    const DONE = { done: true, value: undefined } as const
    const backlog: V2Event[] = []
    const readers: ((result: IteratorResult<V2Event>) => void)[] = []
    let closed = false

    const registration = this.#registry.add(ALL, {
      owner,
      types: types?.length ? new Set(types) : undefined,
      isWaiting: () => readers.length > 0,
      push(value) {
        const reader = readers.shift()
        if (reader) return reader({ done: false, value })
        if (backlog.push(value) <= BACKLOG_LIMIT) return
        owner.report(`it left ${BACKLOG_LIMIT} events unread, so its subscription is closed`)
        close()
      },
    })
    const close = (): void => void Promise.all([registration.dispose(), ending.dispose()])
    const ending = owner.own(() => {
      closed = true
      backlog.length = 0
      signal?.removeEventListener("abort", close)
      for (const reader of readers.splice(0)) reader(DONE)
    })
    if (signal?.aborted) close()
    else signal?.addEventListener("abort", close)

    return {
      async next() {
        const value = backlog.shift()
        if (value) return { done: false, value }
        return closed ? DONE : new Promise((resolve) => readers.push(resolve))
      },
      async return() {
        close()
        return DONE
      },
    }
  }
}
