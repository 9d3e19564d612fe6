// Builds OpenCode 1's whole messages and parts from OpenCode 2's stream of changes.
import type { SessionMessageAssistant, SessionMessageAssistantTool } from "@opencode/client"
import { RecentMap } from "../../../contract/recent.ts"
import type * as V1 from "../../../contract/v1.ts"
import type { ProjectEvent } from "../../../portable/project-events.ts"
import { assistantInfo, compactionToV1, stepPart, textPart, toolPart, userToV1 } from "../../../translate/history.ts"
import type { V1Message } from "../../../translate/messages.ts"
import { partID } from "../../../translate/parts.ts"
import type { Bridge } from "../bridge.ts"
import { publishFileChanges } from "./files.ts"
import type { EventTable } from "./table.ts"

interface Step {
  message: Omit<SessionMessageAssistant, "content" | "type">
  info: V1.AssistantMessage
  calls: Map<string, SessionMessageAssistantTool>
  textStarted: number
}
type OfStep = { sessionID: string; assistantMessageID: string }

const STEPS_AT_ONCE = 1000

export function messageEvents(bridge: Bridge): EventTable {
  const { sessions, publish } = bridge
  const steps = new RecentMap<string, Step>(STEPS_AT_ONCE)
  const busy = (sessionID: string): void => publish("session.status", { sessionID, status: { type: "busy" } })
  const sendPart = (part: V1.Part, time: number): void =>
    publish("message.part.updated", { sessionID: part.sessionID, part, time })
  const sendInfo = (info: V1.Message): void => publish("message.updated", { sessionID: info.sessionID, info })

  function sendMessage({ info, parts }: V1Message): void {
    sendInfo(info)
    for (const part of parts) sendPart(part, info.time.created)
  }

  function text(type: "text" | "reasoning") {
    return ({ data, created }: { data: OfStep & { ordinal: number; text?: string }; created: number }): void => {
      const step = steps.get(data.assistantMessageID)
      if (!step) return
      if (data.text === undefined) step.textStarted = created
      const time = { start: step.textStarted, ...(data.text !== undefined && { end: created }) }
      sendPart(textPart(type, data.ordinal, data.text ?? "", step.info, time), created)
    }
  }

  function delta(type: "text" | "reasoning") {
    return ({ data }: { data: OfStep & { ordinal: number; delta: string } }): void => {
      const { sessionID, assistantMessageID: messageID } = data
      publish("message.part.delta", {
        sessionID,
        messageID,
        partID: partID(messageID, type, data.ordinal),
        field: "text",
        delta: data.delta,
      })
    }
  }

  function changeCall(
    { data, created }: { data: OfStep & { id: string; name?: string }; created: number },
    state: object,
  ): void {
    const calls = steps.get(data.assistantMessageID)?.calls
    const before = calls?.get(data.id)
    if (!calls || (!before && !data.name)) return
    const input = before?.state.status === "running" ? before.state.input : {}
    const time = { created, ...before?.time, completed: created }
    const call = {
      type: "tool",
      id: data.id,
      name: data.name,
      ...before,
      state: { input, ...state },
      time,
    } as SessionMessageAssistantTool
    calls.set(data.id, call)
    const part = toolPart(call, data.assistantMessageID, sessions.context(data.sessionID))
    // With an after hook, this was said before the hook ran.
    if (part.state.status === "completed" && !bridge.runtime.uses("tool.execute.after"))
      publishFileChanges(bridge, part.tool, part.state.metadata)
    sendPart(part, created)
  }

  function endStep({ data, created }: ProjectEvent<"session.step.ended" | "session.step.failed">): void {
    const step = steps.get(data.assistantMessageID)
    if (!step) return
    steps.delete(data.assistantMessageID)
    const ended = { ...step.message, ...data, snapshot: undefined, time: { ...step.message.time, completed: created } }
    const info = assistantInfo(ended, step.info.parentID, sessions.context(data.sessionID))
    if (info.finish) sendPart(stepPart("step-finish", info), created)
    sendInfo(info)
  }

  return {
    async "session.inbox.enqueued"({ data: { sessionID, inboxID: id, item }, created }) {
      if (item.type !== "user" && item.type !== "synthetic") return
      const stored = { id, type: item.type, time: { created }, ...item.payload }
      const message = userToV1(stored as never, sessionID, await sessions.selection(sessionID))
      const memory = sessions.memory(sessionID)
      if (memory.lastUser?.id !== id) memory.lastUser = message.info as V1.UserMessage
      sendMessage(message)
    },
    "session.execution.started": ({ data }) => busy(data.sessionID),
    "session.step.started"({ data: { sessionID, assistantMessageID: id, agent, model }, created }) {
      const message = { id, agent, model, time: { created } }
      const info = assistantInfo(message, sessions.memory(sessionID).lastUser?.id ?? "", sessions.context(sessionID))
      steps.set(id, { message, info, calls: new Map(), textStarted: created })
      sendInfo(info)
      busy(sessionID)
      sendPart(stepPart("step-start", info), created)
    },
    "session.text.started": text("text"),
    "session.text.delta": delta("text"),
    "session.text.ended": text("text"),
    "session.reasoning.started": text("reasoning"),
    "session.reasoning.delta": delta("reasoning"),
    "session.reasoning.ended": text("reasoning"),
    "session.tool.input.started": (event) => changeCall(event, { status: "streaming", input: "" }),
    "session.tool.called": (event) => changeCall(event, { status: "running", input: event.data.input, metadata: {} }),
    "session.tool.progress": (event) => changeCall(event, { status: "running", metadata: event.data.metadata }),
    "session.tool.success": (event) =>
      changeCall(event, { status: "completed", content: event.data.content, metadata: event.data.metadata }),
    "session.tool.failed": (event) => changeCall(event, { status: "error", error: event.data.error }),
    "session.step.ended": endStep,
    "session.step.failed": endStep,
    async "session.compaction.ended"({ id, data: { sessionID, text: summary, ...usage }, created }) {
      const stored = {
        ...usage,
        id: id.replace(/^evt_/, "msg_"),
        type: "compaction" as const,
        status: "completed" as const,
        summary,
        time: { created },
      }
      compactionToV1(stored, await sessions.selection(sessionID), sessions.context(sessionID)).forEach(sendMessage)
    },
  }
}
