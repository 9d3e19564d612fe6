// Makes one start and one outcome for each execution out of OpenCode 1's statuses, errors and messages.
import type { SessionStructuredError } from "@opencode/client"
import type { SessionStatus } from "@opencode-ai/sdk/v2"
import { RecentMap } from "../../../contract/recent.ts"
import { causeOf } from "../../../contract/reporter.ts"
import type * as V1 from "../../../contract/v1.ts"
import { errorToV2, saidToV2, tokensToV2 } from "../../../translate/history-to-v2.ts"
import type { Bridge, Needed } from "../bridge.ts"
import { SESSIONS_KEPT } from "../sessions.ts"
import type { Emit } from "./index.ts"
import { answerStep, compactionStep, type Step } from "./step.ts"

/** What is remembered of a session from its first message until it is idle. */
interface Turn {
  running?: boolean
  failure?: SessionStructuredError
  undelivered: string[]
  step?: Step
  compactionReason?: "auto" | "manual"
  /** Whether the model has answered, rather than only compacted. */
  answered?: boolean
}

export const IDLE_HOOK = "session.experimental.idle"
const ABORTED = { type: "aborted", message: "Aborted" }

export function followTurns(bridge: Bridge, needed: Needed, emit: Emit): void {
  const { runtime, sessions, failures } = bridge
  const turns = new RecentMap<string, Turn>(SESSIONS_KEPT)
  const turnOf = (sessionID: string): Turn =>
    turns.get(sessionID) ?? (turns.set(sessionID, { undelivered: [] }).get(sessionID) as Turn)
  const running = (sessionID = ""): Turn | undefined =>
    turns.get(sessionID)?.running ? turns.get(sessionID) : undefined

  function busy(sessionID: string, status: SessionStatus): void {
    const turn = turnOf(sessionID)
    if (!turn.running) {
      failures.ofTurn.delete(sessionID)
      emit("session.execution.started", { sessionID })
    }
    turn.running = true
    if (status.type !== "retry") return
    const { attempt, next: at, message } = status
    emit("session.retry.scheduled", {
      sessionID,
      assistantMessageID: turn.step?.id,
      attempt,
      at,
      error: { type: "provider.internal", message },
    })
  }

  function answerChanged(info: V1.AssistantMessage, turn: Turn): void {
    if (turn.step?.id === info.id && info.time.completed) {
      turn.step.end(info)
      turn.step = undefined
      const session = sessions.known(info.sessionID)
      if (session)
        emit("session.usage.updated", {
          sessionID: session.id,
          cost: session.cost ?? 0,
          tokens: tokensToV2(session.tokens),
        })
      turn.failure ??= info.error && errorToV2(info.error)
    }
    if (info.time.completed || turn.step?.id === info.id) return
    // OpenCode 1 reports an overflow as an error, then compacts and goes on.
    turn.failure = undefined
    if (info.summary) return void (turn.step = compactionStep(info, turn.compactionReason ?? "auto", emit))
    for (const inboxID of turn.undelivered.splice(0))
      emit("session.inbox.delivered", { sessionID: info.sessionID, inboxID })
    turn.answered = true
    turn.step = answerStep(info, bridge, emit)
  }

  async function idle(sessionID: string, turn: Turn): Promise<void> {
    const thrown = failures.ofTurn.get(sessionID)
    failures.ofTurn.delete(sessionID)
    turns.delete(sessionID)
    // After an abort, OpenCode 1 goes idle first and tidies up later.
    let failure = turn.failure ?? (thrown === undefined ? turn.step && ABORTED : { type: "unknown", message: thrown })
    turn.step?.end(undefined, failure)
    if (!failure && turn.answered && runtime.hooks.has(IDLE_HOOK) && !sessions.generating.has(sessionID)) {
      await runtime
        .trigger(IDLE_HOOK, { sessionID, background: [] })
        .catch((error) => (failure = { type: "unknown", message: causeOf(error) }))
      // What the hook sent belongs to the same execution.
      if (sessions.waking.has(sessionID) || running(sessionID)) return void (turnOf(sessionID).running = true)
    }
    if (failure?.type === "aborted") emit("session.execution.interrupted", { sessionID, reason: "user" })
    else if (failure) emit("session.execution.failed", { sessionID, error: failure })
    else emit("session.execution.succeeded", { sessionID })
  }

  bridge.on("chat.message", needed, ({ sessionID }, { message, parts }) => {
    const { type, ...payload } = saidToV2(parts as V1.Part[])
    turnOf(sessionID).undelivered.push(message.id)
    emit("session.inbox.enqueued", { sessionID, inboxID: message.id, item: { type, payload, delivery: "steer" } })
  })

  bridge.onEvents(needed, {
    "session.status"({ sessionID, status }) {
      const turn = running(sessionID)
      return status.type === "idle" ? turn && bridge.track(idle(sessionID, turn)) : busy(sessionID, status)
    },
    "session.error"({ sessionID, error }) {
      const turn = running(sessionID)
      if (turn && error) turn.failure ??= errorToV2(error)
    },
    "session.deleted": ({ info }) => turns.delete(info.id),
    "message.updated"({ info }) {
      const turn = running(info.sessionID)
      if (turn && info.role === "assistant") answerChanged(info, turn)
    },
    "message.part.updated"({ part }) {
      if (part.type === "compaction") turnOf(part.sessionID).compactionReason = part.auto ? "auto" : "manual"
      const step = turns.get(part.sessionID)?.step
      if (step?.id === part.messageID) step.partChanged(part)
    },
    "message.part.delta": ({ sessionID, partID, delta }) => turns.get(sessionID)?.step?.delta(partID, delta),
  })
}
