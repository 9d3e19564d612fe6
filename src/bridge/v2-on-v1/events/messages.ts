// OpenCode 1 sends a whole message or part on each change. OpenCode 2 has an event for each stage.
import type * as V1 from "../../../contract/v1.ts"
import { errorToV2, modelOf, tokensToV2, toolErrorToV2 } from "../../../translate/history-to-v2.ts"
import { contentToV2 } from "../../../translate/results.ts"
import type { ToolTranslator } from "../../../translate/tools.ts"
import type { EventHandlers } from "../bridge.ts"
import type { Emit } from "./index.ts"
import type { Turn, Turns } from "./turns.ts"

/** The assistant's message that is being written. */
export interface Step {
  id: string
  /** The text so far, if this message is a compaction's summary. */
  summary?: string
  ended?: boolean
  texts: Map<string, { type: "text" | "reasoning"; ordinal: number; ended?: boolean }>
  /** How many of `TOOL_STAGES` each call has passed. */
  calls: Map<string, number>
}
type StepEmit = (type: string, data?: object) => void

const TOOL_STAGES = { pending: 1, running: 2, completed: 3, error: 3 }

function textChanged(part: Extract<V1.Part, { type: "text" | "reasoning" }>, { texts }: Step, emit: StepEmit): void {
  const { type, text } = part
  const known = texts.get(part.id)
  const state = known ?? { type, ordinal: [...texts.values()].filter((other) => other.type === type).length }
  texts.set(part.id, state)
  if (!known) emit(`session.${type}.started`, { ordinal: state.ordinal })
  if (!part.time?.end || state.ended) return
  state.ended = true
  emit(`session.${type}.ended`, { ordinal: state.ordinal, text })
}

function toolChanged(
  { callID: id, tool, state }: V1.ToolPart,
  { calls }: Step,
  tools: ToolTranslator,
  emit: StepEmit,
): void {
  const [passed, stage] = [calls.get(id) ?? 0, TOOL_STAGES[state.status]]
  if (passed === TOOL_STAGES.completed) return
  calls.set(id, Math.max(passed, stage))
  if (passed === 0) emit("session.tool.input.started", { id, name: tools.name(tool) })
  if (passed < TOOL_STAGES.running && stage >= TOOL_STAGES.running) {
    const input = tools.args(tool, state.input)
    emit("session.tool.input.ended", { id, text: JSON.stringify(input) })
    emit("session.tool.called", { id, input, executed: false })
  }
  if (state.status === "running" && state.metadata) emit("session.tool.progress", { id, metadata: state.metadata })
  if (state.status === "completed")
    emit("session.tool.success", { id, content: contentToV2(state), metadata: state.metadata, executed: false })
  if (state.status === "error") emit("session.tool.failed", { id, error: toolErrorToV2(state.error), executed: false })
}

export function messageEvents(turns: Turns, tools: ToolTranslator, emit: Emit): EventHandlers {
  const emitterFor =
    (sessionID: string, { id }: Step): StepEmit =>
    (type, data) =>
      emit(type, { sessionID, assistantMessageID: id, ...data })

  function begin(info: V1.AssistantMessage, turn: Turn): void {
    const { sessionID, id, agent, summary, time } = info
    // OpenCode 1 reports an overflow as an error, then compacts and goes on.
    turn.failure = undefined
    turn.step = { id, texts: new Map(), calls: new Map(), summary: summary ? "" : undefined }
    if (summary) return emit("session.compaction.started", { sessionID, reason: turn.compactionReason ?? "auto" })
    turn.answered = true
    for (const inboxID of turn.undelivered.splice(0)) emit("session.inbox.delivered", { sessionID, inboxID })
    emitterFor(sessionID, turn.step)("session.step.started", { agent, model: modelOf(info), started: time.created })
  }

  function end(info: V1.AssistantMessage, turn: Turn, step: Step): void {
    const { sessionID, cost, finish = "unknown" } = info
    const usage = { cost, tokens: tokensToV2(info.tokens) }
    const error = info.error && errorToV2(info.error)
    const reason = turn.compactionReason ?? "auto"
    const emitStep = emitterFor(sessionID, step)
    step.ended = true
    turn.failure ??= error
    if (step.summary !== undefined) {
      if (error) emit("session.compaction.failed", { sessionID, reason, error })
      else emit("session.compaction.ended", { sessionID, reason, model: modelOf(info), text: step.summary, ...usage })
    } else if (error) emitStep("session.step.failed", { error })
    else emitStep("session.step.ended", { finish, ...usage })
  }

  return {
    "message.updated"({ info }) {
      const turn = turns.running(info.sessionID)
      if (!turn || info.role !== "assistant") return
      if (turn.step?.id !== info.id && !info.time.completed) begin(info, turn)
      if (turn.step?.id === info.id && !turn.step.ended && info.time.completed) end(info, turn, turn.step)
    },
    "message.part.updated"({ part }) {
      if (part.type === "compaction") turns.of(part.sessionID).compactionReason = part.auto ? "auto" : "manual"
      const step = turns.running(part.sessionID)?.step
      if (step?.id !== part.messageID) return
      const emitStep = emitterFor(part.sessionID, step)
      if (step.summary !== undefined) step.summary = part.type === "text" ? part.text : step.summary
      else if (part.type === "text" || part.type === "reasoning") textChanged(part, step, emitStep)
      else if (part.type === "tool") toolChanged(part, step, tools, emitStep)
      else if (part.type === "step-finish") emitStep("session.step.streamed")
    },
    "message.part.delta"({ sessionID, partID, delta }) {
      const step = turns.running(sessionID)?.step
      const text = step?.texts.get(partID)
      if (step && text) emitterFor(sessionID, step)(`session.${text.type}.delta`, { ordinal: text.ordinal, delta })
      else if (step?.summary !== undefined) emit("session.compaction.delta", { sessionID, text: delta })
    },
  }
}
