import type { SessionInboxInfo, SessionInfo, SessionMessageAssistant, SessionMessageInfo } from "@opencode/client"
import type { RequestMessage } from "../../translate/messages.ts"
import type { RequestPart, ToolResultPart } from "../../translate/parts.ts"
import { defined } from "../../translate/records.ts"
import { userMessage } from "../request.ts"
import { SessionStore } from "../session-store.ts"
import { blankSession, VERSIONS } from "../world.ts"

export interface Session {
  info: SessionInfo
  /** From the last compaction on. */
  messages: SessionMessageInfo[]
  /** What has been sent, and no request has taken along yet. */
  inbox: SessionInboxInfo[]
  /** Whether something in the inbox wants an answer. */
  woken: boolean
}

export class Sessions extends SessionStore<Session> {
  create(settings: Partial<SessionInfo>): SessionInfo {
    const info = { ...blankSession(this.world, settings.parentID), ...defined(settings) }
    const { id, cost: _, tokens: __, time: ___, ...announced } = info
    this.all.set(id, { info, messages: [], inbox: [], woken: false })
    this.publish("session.created", { sessionID: id, slug: id, version: VERSIONS.v2, ...announced })
    return info
  }

  /** Changes members of a session, and sends the event that says so. */
  change(sessionID: string, event: string, changes: Partial<SessionInfo>): void {
    const { info } = this.get(sessionID)
    Object.assign(info, changes).time.updated = Date.now()
    this.publish(event, { sessionID, ...changes })
  }
}

type ToolItem = Extract<SessionMessageAssistant["content"][number], { type: "tool" }>

function resultOf({ id, name, state }: ToolItem): RequestMessage[] {
  const as = (result: ToolResultPart["result"]): RequestMessage[] => [
    { role: "tool", content: [{ type: "tool-result", id, name, result }] },
  ]
  if (state.status === "error") return as({ type: "error", value: { error: state.error, content: [] } })
  if (state.status !== "completed") return []
  const [first, ...more] = state.content
  return as(
    first.type === "text" && more.length === 0
      ? { type: "text", value: first.text }
      : { type: "content", value: state.content },
  )
}

function toRequest(message: SessionMessageInfo): RequestMessage[] {
  const { id } = message
  if (message.type === "user") return [{ id, ...userMessage(message.text), metadata: { ...message.metadata } }]
  if (message.type === "synthetic") return [{ id, ...userMessage(message.text) }]
  if (message.type === "compaction" && message.status === "completed")
    return [
      {
        id,
        ...userMessage(
          `<conversation-checkpoint>\n<summary>\n${message.summary}\n</summary>\n</conversation-checkpoint>`,
        ),
      },
    ]
  if (message.type !== "assistant" || message.content.length === 0) return []
  const content = message.content.map((item): RequestPart =>
    item.type === "tool"
      ? { type: "tool-call", id: item.id, name: item.name, input: item.state.input }
      : { type: item.type, text: item.text },
  )
  return [
    { id, role: "assistant", content },
    ...message.content.filter((item) => item.type === "tool").flatMap(resultOf),
  ]
}

/** The conversation in the form of a request. It shares tool inputs with the stored messages. */
export const conversationOf = ({ messages }: Session): RequestMessage[] => messages.flatMap(toRequest)
