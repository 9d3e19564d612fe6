// Applies what a message's notes mean for the model: ignored text is left out, and hidden text and
// `system` are added.
import type * as V2 from "../../contract/v2.ts"
import type { RequestMessage } from "../../translate/messages.ts"
import { notesIn, splitText, type PromptNotes } from "../../translate/prompt.ts"
import type { Bridge } from "./bridge.ts"

// Set once a stored message depends on the hook, so that the hook is there after a restart too.
const IN_USE = "prompt-notes/1"
const registered = new WeakMap<Bridge, Promise<unknown>>()

/** The message with its text in the parts that it was written in, less the ignored ones. */
export function asWritten(message: RequestMessage): RequestMessage[] {
  const notes = notesIn(message.metadata)
  if (!notes?.parts.length) return [message]
  const splits = message.content.map((part) => (part.type === "text" ? splitText(part.text, notes) : undefined))
  const at = splits.findIndex(Boolean)
  // If another plugin has edited the text since, the hidden parts follow it.
  const pieces = (splits[at] ?? notes.parts).flatMap(({ ignored, text }) =>
    text && !ignored ? [{ type: "text" as const, text }] : [],
  )
  const content = at < 0 ? [...message.content, ...pieces] : message.content.toSpliced(at, 1, ...pieces)
  // Without its layout, the message is not split a second time.
  const metadata = { ...message.metadata, plugspan: { ...notes, parts: [] } }
  // It stays of OpenCode 2's class, which adding an image needs.
  return content.length > 0
    ? [Object.setPrototypeOf({ ...message, content, metadata }, Object.getPrototypeOf(message))]
    : []
}

function applyNotes(event: V2.SessionHooks["title"]): void {
  const messages = (event.messages as RequestMessage[]).flatMap(asWritten)
  event.messages = messages as never
  const system = notesIn(messages.findLast(({ role }) => role === "user")?.metadata)?.system
  if (system) event.system.push({ type: "text", text: system })
}

function register(bridge: Bridge): Promise<unknown> {
  const hooks = (["context", "compaction", "generate"] as const).map((name) =>
    bridge.ctx.session.hook(name, applyNotes as never),
  )
  return registered.set(bridge, Promise.all(hooks)).get(bridge) as Promise<unknown>
}

export async function rememberNotes(bridge: Bridge, notes: PromptNotes): Promise<void> {
  if (!notes.system && !notes.parts.some(({ ignored, text }) => ignored || text)) return
  await (registered.get(bridge) ?? Promise.all([register(bridge), bridge.ctx.storage.set(IN_USE, true)]))
}

export async function bridgePromptNotes(bridge: Bridge): Promise<void> {
  registered.delete(bridge)
  if (await bridge.ctx.storage.get(IN_USE)) await register(bridge)
}
