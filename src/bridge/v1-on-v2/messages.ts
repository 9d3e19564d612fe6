import { causeOf } from "../../contract/reporter.ts"
import type * as V2 from "../../contract/v2.ts"
import { suppliedEffect } from "../../portable/on-v2.ts"
import { assistantInfo, historyToV1, selectionOf, userInfo } from "../../translate/history.ts"
import {
  messagesToV1,
  messagesToV2,
  type InfoFor,
  type RequestMessage,
  type V1Message,
} from "../../translate/messages.ts"
import type { RequestPart } from "../../translate/parts.ts"
import type { Bridge } from "./bridge.ts"
import { asWritten } from "./prompt-notes.ts"

/** Adds what only the history knows: step marks, which text is synthetic, and each call's title, metadata and times. */
function enrich(message: V1Message, stored: V1Message | undefined): void {
  if (!stored) return
  for (const twin of stored.parts) {
    if (twin.type === "step-start") message.parts.unshift(twin)
    if (twin.type === "step-finish") message.parts.push(twin)
    if (twin.type === "text" && twin.synthetic) {
      for (const part of message.parts) if (part.type === "text" && part.text === twin.text) part.synthetic = true
    }
    if (twin.type !== "tool" || twin.state.status !== "completed") continue
    const part = message.parts.find((other) => other.type === "tool" && other.callID === twin.callID)
    const { title, metadata, time } = twin.state
    if (part?.type === "tool" && part.state.status === "completed") Object.assign(part.state, { title, metadata, time })
  }
}

/** OpenCode 2 takes only media objects of its own class. The class of its messages is a schema that decodes one. */
function withHostMedia(
  messages: RequestMessage[],
  before: readonly RequestMessage[],
  report: (cause: string) => void,
): RequestMessage[] {
  const isForeign = (part: RequestPart): boolean => part.type === "media" && part.media.constructor === Object
  if (!messages.some(({ content }) => content.some(isForeign))) return messages
  const HostMessage = before.find(({ constructor }) => constructor !== Object)?.constructor
  const adopt = (part: RequestPart): RequestPart => {
    if (part.type !== "media" || !isForeign(part)) return part
    try {
      const decode = suppliedEffect().Schema.decodeUnknownSync(HostMessage as never)
      const content = [{ ...part, media: { source: part.media.source } }]
      return (decode({ role: "user", content }) as RequestMessage).content[0] ?? part
    } catch (error) {
      report(`a file part that it adds to a request cannot be sent: ${causeOf(error)}`)
      return { type: "text", text: `[${part.filename ?? part.media.mediaType} could not be attached]` }
    }
  }
  return messages.map((message) => ({ ...message, content: message.content.map(adopt) }))
}

async function transform(bridge: Bridge, event: V2.SessionHooks["context"]): Promise<void> {
  const { sessionID, agent, model } = event
  const selection = selectionOf(agent, model)
  const context = bridge.sessions.context(sessionID)
  const history = historyToV1(await bridge.ctx.session.context({ sessionID }), selection, context)
  const stored = new Map<string, V1Message>()
  for (const message of history) stored.set(message.info.id, message)
  const infoFor: InfoFor = (id, role) => {
    const info = stored.get(id)?.info
    if (info?.role === role) return info
    const created = info?.time.created ?? Date.now()
    if (role === "user") return userInfo(id, sessionID, created, selection)
    return assistantInfo({ id, agent, model, time: { created } }, "", context)
  }
  const before = (event.messages as RequestMessage[]).flatMap(asWritten)
  const messages = messagesToV1(before, infoFor, bridge.tools.v1)
  for (const message of messages) enrich(message, stored.get(message.info.id))

  const hook = "experimental.chat.messages.transform"
  const output = await bridge.runtime.trigger(hook, {}, { messages: messages as never })
  const report = (cause: string): void => bridge.reporter.problem({ subject: hook, cause })
  event.messages = withHostMedia(messagesToV2(output.messages, bridge.tools.v2), before, report) as never
}

export async function bridgeMessages(bridge: Bridge): Promise<void> {
  const { session } = bridge.ctx
  await session.hook("context", (event) => transform(bridge, event))
  await session.hook("generate", (event) => transform(bridge, event))
  await session.hook("compaction", (event) => (event.result ? undefined : transform(bridge, event)))
}
