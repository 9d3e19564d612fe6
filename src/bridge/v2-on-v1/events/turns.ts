import type { SessionStructuredError } from "@opencode/client"
import { RecentMap } from "../../../contract/recent.ts"
import { causeOf } from "../../../contract/reporter.ts"
import type * as V1 from "../../../contract/v1.ts"
import { errorToV2, saidToV2 } from "../../../translate/history-to-v2.ts"
import type { Bridge, EventHandlers } from "../bridge.ts"
import { SESSIONS_KEPT } from "../sessions.ts"
import type { Emit } from "./index.ts"
import type { Step } from "./messages.ts"

/** What is remembered of a session from its first message until it is idle. */
export interface Turn {
  running?: boolean
  failure?: SessionStructuredError
  undelivered: string[]
  step?: Step
  compactionReason?: "auto" | "manual"
  /** Whether the model has answered, rather than only compacted. */
  answered?: boolean
}

const IDLE_HOOK = "session.experimental.idle"

/** Turns OpenCode 1's statuses and errors into one start and one outcome for each execution. */
export class Turns {
  #turns = new RecentMap<string, Turn>(SESSIONS_KEPT)
  #bridge: Bridge
  #emit: Emit

  constructor(bridge: Bridge, emit: Emit) {
    this.#bridge = bridge
    this.#emit = emit
  }

  of(sessionID: string): Turn {
    const turn = this.#turns.get(sessionID) ?? { undelivered: [] }
    if (!this.#turns.has(sessionID)) this.#turns.set(sessionID, turn)
    return turn
  }

  running(sessionID: string): Turn | undefined {
    const turn = this.#turns.get(sessionID)
    return turn?.running ? turn : undefined
  }

  admit(sessionID: string, inboxID: string, parts: V1.Part[]): void {
    const { type, ...payload } = saidToV2(parts)
    this.of(sessionID).undelivered.push(inboxID)
    this.#emit("session.inbox.enqueued", { sessionID, inboxID, item: { type, payload, delivery: "steer" } })
  }

  handlers(): EventHandlers {
    return {
      "session.status": ({ sessionID, status }) => {
        if (status.type === "idle") return this.#bridge.track(this.#end(sessionID))
        const turn = this.of(sessionID)
        if (!turn.running) this.#emit("session.execution.started", { sessionID })
        turn.running = true
        if (status.type !== "retry") return undefined
        const { attempt, next: at, message } = status
        const error = { type: "provider.internal", message }
        return this.#emit("session.retry.scheduled", {
          sessionID,
          assistantMessageID: turn.step?.id,
          attempt,
          at,
          error,
        })
      },
      "session.error": ({ sessionID = "", error }) => {
        const turn = this.running(sessionID)
        if (turn && error) turn.failure ??= errorToV2(error)
      },
      "session.deleted": ({ info }) => this.#turns.delete(info.id),
    }
  }

  async #end(sessionID: string): Promise<void> {
    const { runtime, sessions } = this.#bridge
    const turn = this.running(sessionID)
    if (!turn) return
    this.#turns.delete(sessionID)
    let failure = turn.failure
    if (!failure && turn.answered && runtime.hooks.has(IDLE_HOOK) && !sessions.generating.has(sessionID)) {
      failure = await runtime.trigger(IDLE_HOOK, { sessionID, background: [] }).then(
        () => undefined,
        (error) => ({ type: "unknown", message: causeOf(error) }),
      )
      // What the hook sent belongs to the same execution.
      if (sessions.waking.has(sessionID) || this.running(sessionID)) return void (this.of(sessionID).running = true)
    }
    if (failure?.type === "aborted") this.#emit("session.execution.interrupted", { sessionID, reason: "user" })
    else if (failure) this.#emit("session.execution.failed", { sessionID, error: failure })
    else this.#emit("session.execution.succeeded", { sessionID })
  }
}
