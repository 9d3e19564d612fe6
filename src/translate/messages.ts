// The messages of a model request. OpenCode 1 has {info, parts}, with a call and its result in one part.
// OpenCode 2 has {role, content}, with results in messages of their own.
import type * as V1 from "../contract/v1.ts"
import { originOf, withOrigin } from "./origin.ts"
import { partsToV1, partToV2, type RequestPart, type ToolResultPart } from "./parts.ts"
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
  return messages.flatMap((message, index) => {
    if (message.role === "tool") return []
    const results: RequestMessage[] = []
    for (let next = index + 1; messages[next]?.role === "tool"; next++) results.push(messages[next] as RequestMessage)
    const role = message.role === "assistant" ? "assistant" : "user"
    const source = originOf<V1Message>(message)
    const info = source?.info.role === role ? source.info : infoFor(message.id ?? `msg_unstored${index}`, role)
    const parts = partsToV1(
      [message, ...results].flatMap(({ content }) => content),
      info,
      tools,
    )
    return [withOrigin({ info: withOrigin({ ...info }, message), parts: restoreUnsent(parts, source) }, message)]
  })
}

/** Puts back the parts that a request has no form for, such as step marks and ignored text. */
function restoreUnsent(parts: V1.Part[], source: V1Message | undefined): V1.Part[] {
  for (const [index, part] of source?.parts.entries() ?? [])
    if (partToV2(part).length === 0) parts.splice(index, 0, part)
  return parts
}

export function messagesToV2(messages: readonly V1Message[], tools?: ToolTranslator): RequestMessage[] {
  return messages.flatMap((message) => {
    const source = originOf<RequestMessage>(message) ?? originOf<RequestMessage>(message.info)
    const parts = message.parts.flatMap((part) => partToV2(part, tools))
    const isSeparate = (part: RequestPart): part is ToolResultPart =>
      part.type === "tool-result" && !part.providerExecuted
    // Parts that OpenCode 1 cannot show, such as a provider's own compaction, stay where they were.
    const content = parts.filter((part): boolean => !isSeparate(part))
    for (const [index, part] of source?.content.entries() ?? [])
      if (!SHOWN_ON_V1.has(part.type)) content.splice(index, 0, part)
    if (content.length === 0) return []

    const staysSystem = source?.role === "system" && message.info.role === "user"
    const own = source ? { ...source } : { id: message.info.id }
    return [
      withOrigin({ ...own, role: staysSystem ? "system" : message.info.role, content }, message) as RequestMessage,
      ...parts.filter(isSeparate).map((result): RequestMessage => ({ role: "tool", content: [result] })),
    ]
  })
}

const SHOWN_ON_V1 = new Set(["text", "reasoning", "media", "tool-call", "tool-result"])
