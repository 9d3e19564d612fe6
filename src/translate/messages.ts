// The messages of a model request. OpenCode 1 has {info, parts}, with a call and its result in one part.
// OpenCode 2 has {role, content}, with results in messages of their own.
import type * as V1 from "../contract/v1.ts"
import { originOf, withOrigin } from "./origin.ts"
import { partsToV1, partToV2, type RequestPart } from "./parts.ts"
import type { ToolTranslator } from "./tools.ts"

export interface V1Message {
  info: V1.Message
  parts: V1.Part[]
}

export interface RequestMessage {
  id?: string
  role: "system" | "user" | "assistant" | "tool"
  content: readonly RequestPart[]
  metadata?: Record<string, unknown>
}

/** Gives the `info` of a message that did not come from OpenCode 1. `id` is made up if the message has none. */
export type InfoFor = (id: string, role: "user" | "assistant") => V1.Message

export function messagesToV1(
  messages: readonly RequestMessage[],
  infoFor: InfoFor,
  tools?: ToolTranslator,
): V1Message[] {
  const translated: V1Message[] = []
  messages.forEach((message, index) => {
    if (message.role === "tool") return
    const content = [...message.content]
    for (let next = index + 1; messages[next]?.role === "tool"; next++) content.push(...(messages[next]?.content ?? []))
    const role = message.role === "assistant" ? "assistant" : "user"
    const source = originOf<V1Message>(message)
    const info = source?.info.role === role ? source.info : infoFor(message.id ?? `msg_unstored${index}`, role)
    const parts = restoreUnsent(partsToV1(content, info, tools), source)
    translated.push(withOrigin({ info: withOrigin({ ...info }, message), parts }, message))
  })
  return translated
}

/** Puts back the parts that a request has no form for, such as step marks and ignored text. */
function restoreUnsent(parts: V1.Part[], source: V1Message | undefined): V1.Part[] {
  source?.parts.forEach((part, index) => partToV2(part).length === 0 && parts.splice(index, 0, part))
  return parts
}

export function messagesToV2(messages: readonly V1Message[], tools?: ToolTranslator): RequestMessage[] {
  const translated: RequestMessage[] = []
  for (const message of messages) {
    const source = originOf<RequestMessage>(message) ?? originOf<RequestMessage>(message.info)
    const content: RequestPart[] = []
    const results: RequestMessage[] = []
    for (const shown of message.parts) {
      for (const part of partToV2(shown, tools)) {
        if (part.type === "tool-result" && !part.providerExecuted) results.push({ role: "tool", content: [part] })
        else content.push(part)
      }
    }
    // Parts that OpenCode 1 cannot show, such as a provider's own compaction, stay where they were.
    source?.content.forEach((part, index) => SHOWN_ON_V1.has(part.type) || content.splice(index, 0, part))
    if (content.length === 0) continue

    const role = source?.role === "system" && message.info.role === "user" ? "system" : message.info.role
    translated.push(withOrigin({ ...(source ?? { id: message.info.id }), role, content }, message), ...results)
  }
  return translated
}

const SHOWN_ON_V1 = new Set(["text", "reasoning", "media", "tool-call", "tool-result"])
