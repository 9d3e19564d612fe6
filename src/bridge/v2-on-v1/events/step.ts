// OpenCode 1 sends a whole message or part on each change. OpenCode 2 has an event for each stage.
import type { SessionStructuredError } from "@opencode/client"
import type * as V1 from "../../../contract/v1.ts"
import { errorToV2, modelOf, tokensToV2, toolErrorToV2 } from "../../../translate/history-to-v2.ts"
import { contentToV2 } from "../../../translate/results.ts"
import type { Bridge } from "../bridge.ts"
import { isBlocked } from "../failures.ts"
import type { Emit } from "./index.ts"

/** One message of the assistant's, while it is written. */
export interface Step {
  readonly id: string
  partChanged(part: V1.Part): void
  delta(partID: string, delta: string): void
  /** `error` is for a step that the session's end cuts short. */
  end(info: V1.AssistantMessage | undefined, error?: SessionStructuredError): void
}

const TOOL_STAGES = { pending: 1, running: 2, completed: 3, error: 3 }

const usageOf = (info?: V1.AssistantMessage): object => ({ cost: info?.cost ?? 0, tokens: tokensToV2(info?.tokens) })

export function compactionStep(first: V1.AssistantMessage, reason: string, emit: Emit): Step {
  const { id, sessionID } = first
  let text = ""
  emit("session.compaction.started", { sessionID, reason })
  return {
    id,
    partChanged: (part) => void (text = part.type === "text" ? part.text : text),
    delta: (_, delta) => emit("session.compaction.delta", { sessionID, text: delta }),
    end(info, error = info?.error && errorToV2(info.error)) {
      if (error) emit("session.compaction.failed", { sessionID, reason, error })
      else emit("session.compaction.ended", { sessionID, reason, model: modelOf(first), text, ...usageOf(info) })
    },
  }
}

export function answerStep(first: V1.AssistantMessage, { names, failures }: Bridge, emit: Emit): Step {
  const texts = new Map<string, { type: string; ordinal: number; ended?: boolean }>()
  const stages = new Map<string, number>()
  const own = { sessionID: first.sessionID, assistantMessageID: first.id }
  const send = (type: string, data?: object): void => emit(`session.${type}`, { ...own, ...data })

  function textChanged({ id, type, text, time }: Extract<V1.Part, { type: "text" | "reasoning" }>): void {
    const known = texts.get(id)
    const state = known ?? { type, ordinal: [...texts.values()].filter((other) => other.type === type).length }
    texts.set(id, state)
    if (!known) send(`${type}.started`, { ordinal: state.ordinal })
    if (!time?.end || state.ended) return
    state.ended = true
    send(`${type}.ended`, { ordinal: state.ordinal, text })
  }

  /** The event has the error as the after hooks leave it, and so comes after them. */
  function toolFailed(part: V1.ToolPart, original: string): void {
    const type = isBlocked(failures.errorOf(part, original)) ? "permission.rejected" : toolErrorToV2(original).type
    const data = (message: string): Record<string, unknown> => ({
      ...own,
      id: part.callID,
      error: { type, message },
      executed: false,
    })
    emit("session.tool.failed", data(original), failures.reviewed.get(part.id)?.then(data))
  }

  function toolChanged(part: V1.ToolPart): void {
    const { callID: id, tool, state } = part
    const [passed, stage] = [stages.get(id) ?? 0, TOOL_STAGES[state.status]]
    if (passed === TOOL_STAGES.completed) return
    stages.set(id, Math.max(passed, stage))
    if (passed === 0) send("tool.input.started", { id, name: names.intoV2.name(tool) })
    if (passed < TOOL_STAGES.running && stage >= TOOL_STAGES.running) {
      const input = names.intoV2.args(tool, state.input)
      send("tool.input.ended", { id, text: JSON.stringify(input) })
      send("tool.called", { id, input, executed: false })
    }
    if (state.status === "running" && state.metadata) send("tool.progress", { id, metadata: state.metadata })
    if (state.status === "completed")
      send("tool.success", { id, content: contentToV2(state), metadata: state.metadata, executed: false })
    if (state.status === "error") toolFailed(part, state.error)
  }

  send("step.started", { agent: first.agent, model: modelOf(first), started: first.time.created })
  return {
    id: first.id,
    partChanged(part) {
      if (part.type === "text" || part.type === "reasoning") textChanged(part)
      if (part.type === "tool") toolChanged(part)
      if (part.type === "step-finish") send("step.streamed")
    },
    delta(partID, delta) {
      const text = texts.get(partID)
      if (text) send(`${text.type}.delta`, { ordinal: text.ordinal, delta })
    },
    end(info, error = info?.error && errorToV2(info.error)) {
      for (const [id, stage] of stages) {
        if (stage < TOOL_STAGES.completed)
          send("tool.failed", { id, error: toolErrorToV2("Tool execution aborted"), executed: false })
      }
      if (error) send("step.failed", { error })
      else send("step.ended", { finish: info?.finish ?? "unknown", ...usageOf(info) })
    },
  }
}
