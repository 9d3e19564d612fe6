// A request's `messages`. They are translated only if a hook looks at them.
import type * as V1 from "../../contract/v1.ts"
import { messagesToV1, messagesToV2, type RequestMessage, type V1Message } from "../../translate/messages.ts"
import type { ToolNames } from "./tool-names.ts"

/** What OpenCode 1 sends for the parts that hold no text. */
const STAND_INS: Record<string, string> = {
  compaction: "What did we do so far?",
  subtask: "The following tool was executed by the user",
}

function spelledOut(message: V1Message): V1Message {
  if (!message.parts.some(({ type }) => type in STAND_INS)) return message
  const parts = message.parts.map((part) =>
    part.type in STAND_INS ? { ...part, type: "text", text: STAND_INS[part.type] } : part,
  )
  return { ...message, parts: parts as V1.Part[] }
}

/** OpenCode 2 also takes a bare string or a single part as a message's content. */
function withParts(message: RequestMessage): RequestMessage {
  const content: unknown = message.content
  if (Array.isArray(content)) return message
  return { ...message, content: [typeof content === "string" ? { type: "text", text: content } : (content as never)] }
}

export class MessageView {
  #stored: V1Message[]
  #original: readonly V1Message[]
  #names: ToolNames
  #shown?: RequestMessage[]

  constructor(stored: V1Message[], names: ToolNames) {
    this.#stored = stored
    this.#original = [...stored]
    this.#names = names
  }

  get messages(): RequestMessage[] {
    return (this.#shown ??= messagesToV2(this.#stored.map(spelledOut), this.#names.intoV2))
  }

  set messages(messages: RequestMessage[]) {
    this.#shown = messages
  }

  /** A view of the messages as they came, whose edits go nowhere. */
  afresh(): MessageView {
    return new MessageView([...this.#original], this.#names)
  }

  /** Puts the hooks' edits into OpenCode 1's list. A new message is sent as `user`'s agent and model. */
  writeBack({ sessionID, agent, model, time }: Pick<V1.UserMessage, "sessionID" | "agent" | "model" | "time">): void {
    if (!this.#shown) return
    const infoFor = (id: string, role: string): V1.Message =>
      ({ id, role, sessionID, agent, time, model, ...model }) as V1.Message
    const edited = messagesToV1(this.#shown.map(withParts), infoFor, this.#names.intoV1)
    this.#stored.length = 0
    for (const message of edited) this.#stored.push(message)
  }
}
