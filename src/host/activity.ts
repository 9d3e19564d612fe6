import { setImmediate as nextTick, setTimeout as sleep } from "node:timers/promises"
import { settlesWithin } from "../platform/deadline.ts"

/** How long a turn waits for what plugins do in the background. */
const PATIENCE_MS = 2000

interface Execution {
  done: Promise<void>
  controller: AbortController
}

/** Rejects with the signal's reason as soon as it aborts, whether or not the work heeds it. */
export function unlessAborted<Value>(signal: AbortSignal, work: Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason)
    if (signal.aborted) abort()
    signal.addEventListener("abort", abort)
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort))
  })
}

/** What is going on in a host: the sessions at work, and the event hooks that nobody awaits. */
export class Activity {
  /** Each tells whether some subscribers have finished with their events. */
  readonly probes = new Set<() => boolean>()
  readonly #executions = new Map<string, Execution>()
  readonly #hooks = new Set<Promise<unknown>>()
  readonly #undo: (() => unknown)[] = []
  #closed = false

  /** Starts the session's work. If it is at work already, it takes the new input along, or else starts again after. */
  async run(session: string, hasInput: () => boolean, work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    for (let current; (current = this.#executions.get(session));) await current.done
    if (this.#closed || !hasInput()) return
    const controller = new AbortController()
    const done = nextTick()
      .then(() => work(controller.signal))
      .finally(() => this.#executions.delete(session))
    this.#executions.set(session, { done, controller })
    await done
  }

  get busy(): string[] {
    return [...this.#executions.keys()]
  }

  async wait(session: string): Promise<void> {
    await this.#executions.get(session)?.done
  }

  interrupt(session: string): boolean {
    this.#executions.get(session)?.controller.abort()
    return this.#executions.has(session)
  }

  track(hook: Promise<unknown>): void {
    const forget = (): boolean => this.#hooks.delete(hook)
    this.#hooks.add(hook)
    hook.then(forget, forget)
  }

  /** Lets plugins finish with the events sent so far, unless `enough` says so sooner. */
  async settle(enough = (): boolean => false): Promise<void> {
    const deadline = Date.now() + PATIENCE_MS
    await nextTick()
    while (!enough() && (this.#hooks.size > 0 || [...this.probes].some((drained) => !drained()))) {
      // What never ends must not hold up every later turn.
      if (Date.now() > deadline) return this.#giveUp()
      await sleep(1)
    }
  }

  #giveUp(): void {
    this.#hooks.clear()
    for (const drained of this.probes) if (!drained()) this.probes.delete(drained)
  }

  onClose(undo: () => unknown): void {
    this.#undo.push(undo)
  }

  async close(): Promise<void> {
    this.#closed = true
    for (const undo of this.#undo) undo()
    for (const session of this.busy) this.interrupt(session)
    // A hook that hangs does not heed the interruption.
    await settlesWithin(PATIENCE_MS, Promise.allSettled(this.busy.map((session) => this.wait(session))))
  }
}
