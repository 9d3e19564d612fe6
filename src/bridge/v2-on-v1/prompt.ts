// `prompt`, and the switch of agent or model that waits for a session's next message.
import { readFile } from "node:fs/promises"
import type * as V1 from "../../contract/v1.ts"
import { ownParts } from "../../translate/history-to-v2.ts"
import { newPartID } from "../../translate/ids.ts"
import { type Prompt, promptToV1, promptToV2 } from "../../translate/prompt.ts"
import type { Bridge } from "./bridge.ts"

const HOOK = "session.prompt"

const identity = (part: V1.Part): string =>
  part.type === "file" ? part.url : part.type === "agent" ? `@${part.name}` : ""

/** OpenCode 1 has read the user's attachments before the hook, so one that a hook adds is read here. */
async function attached(part: V1.Part): Promise<V1.Part> {
  if (part.type !== "file" || !/^(file|data):/.test(part.url)) return part
  const bytes = part.url.startsWith("file:")
    ? await readFile(new URL(part.url))
    : Buffer.from(await (await fetch(part.url)).arrayBuffer())
  if (!part.mime.startsWith("text/")) return { ...part, url: `data:${part.mime};base64,${bytes.toString("base64")}` }
  const { id, sessionID, messageID } = part
  return {
    id,
    sessionID,
    messageID,
    type: "text",
    synthetic: true,
    text: `Attached file ${part.filename ?? ""}:\n${bytes}`,
  }
}

async function edited(parts: V1.Part[], prompt: Prompt, message: V1.UserMessage): Promise<V1.Part[]> {
  const own = new Set(ownParts(parts))
  const [text, ...wanted] = promptToV1(prompt, undefined, message) as [V1.Part, ...V1.Part[]]
  const first = parts.find((part) => own.has(part) && part.type === "text")
  const sameText = prompt.text === promptToV2([...own]).text
  const kept = new Set(wanted.map(identity))
  const had = new Set(parts.map(identity))

  let dropping = false
  const staying = parts.toReversed().flatMap((part): V1.Part[] => {
    // The text that OpenCode 1 read from a file comes just before that file's part.
    if (!own.has(part)) return dropping ? [] : [part]
    dropping = part.type === "file" && !kept.has(identity(part))
    if (part.type !== "text") return kept.has(identity(part)) ? [part] : []
    return sameText ? [part] : part === first ? [{ ...part, text: prompt.text }] : []
  })
  const added = [...(first || sameText ? [] : [text]), ...wanted.filter((part) => !had.has(identity(part)))]
  return [...staying.reverse(), ...(await Promise.all(added.map((part) => attached({ ...part, id: newPartID() }))))]
}

export function bridgePrompt(bridge: Bridge): void {
  const { runtime, sessions } = bridge

  bridge.on(
    "chat.message",
    () => sessions.switched.size > 0,
    ({ sessionID }, { message }) => {
      Object.assign(message, sessions.switched.get(sessionID))
      sessions.switched.delete(sessionID)
      bridge.refresh()
    },
  )

  bridge.on("chat.message", bridge.uses(HOOK), async ({ sessionID }, output) => {
    const { message, parts } = output as { message: V1.UserMessage; parts: V1.Part[] }
    const own = ownParts(parts)
    if (own.length === 0 || sessions.generating.has(sessionID)) return
    const { text, files, agents } = promptToV2(own)
    const shown = { text, ...(files.length > 0 && { files }), ...(agents.length > 0 && { agents }) }
    const { prompt } = await runtime.trigger(HOOK, {
      sessionID,
      messageID: message.id,
      prompt: shown,
      delivery: "steer",
    })
    parts.splice(0, parts.length, ...(await edited(parts, prompt, message)))
  })
}
