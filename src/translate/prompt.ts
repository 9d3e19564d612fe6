// A user's message: OpenCode 1 has a list of parts, OpenCode 2 one text and lists of attachments.
import path from "node:path"
import type * as V1 from "../contract/v1.ts"
import { originOf, withOrigin } from "./origin.ts"
import { partID } from "./parts.ts"
import { defined } from "./records.ts"

export interface PromptFile {
  uri: string
  name?: string
  mime?: string
}

export interface Prompt {
  text: string
  files?: readonly PromptFile[]
  agents?: readonly { name: string }[]
}

export interface TextLayout {
  length: number
  /** Set if the part is kept here, and not in the message's text. */
  text?: string
  synthetic?: boolean
  ignored?: boolean
  metadata?: Record<string, unknown>
}

/** What OpenCode 2 has no field for. It is stored under `plugspan` in the message's metadata. */
export interface PromptNotes {
  version: 1
  /** The text parts that `text` was joined from. */
  parts: TextLayout[]
  system?: string
}

const SEPARATOR = "\n\n"
const MEDIA_TYPES: Record<string, string> = {
  ".gif": "image/gif",
  ".jpeg": "image/jpeg",
  ".jpg": "image/jpeg",
  ".pdf": "application/pdf",
  ".png": "image/png",
  ".webp": "image/webp",
}

export function notesIn(metadata: Readonly<Record<string, unknown>> | undefined): PromptNotes | undefined {
  const notes = metadata?.plugspan as PromptNotes | undefined
  return notes?.version === 1 ? notes : undefined
}

/** The parts that a text was joined from, or undefined if it has been edited since. */
export function splitText(
  text: string,
  notes: PromptNotes | undefined,
): (Omit<TextLayout, "length"> & { text: string })[] | undefined {
  let end = -SEPARATOR.length
  const parts = notes?.parts.map(({ length, ...flags }) => {
    if (flags.text !== undefined) return { ...flags, text: flags.text }
    end += SEPARATOR.length + length
    return { ...flags, text: text.slice(end - length, end) }
  })
  return Math.max(end, 0) === text.length ? parts : undefined
}

function mimeOf({ uri, mime }: PromptFile): string {
  return mime ?? /^data:([^;,]+)/.exec(uri)?.[1] ?? MEDIA_TYPES[path.extname(uri).toLowerCase()] ?? "text/plain"
}

export function promptToV1(
  prompt: Prompt,
  notes: PromptNotes | undefined,
  { id, sessionID }: { id: string; sessionID: string },
): V1.Part[] {
  const base = (type: string, index: number): object => ({
    id: partID(id, type, index),
    sessionID,
    messageID: id,
    type,
  })
  return [
    ...(splitText(prompt.text, notes) ?? [{ text: prompt.text }]).map((part, index) => ({
      ...base("text", index),
      ...part,
    })),
    ...(prompt.files ?? []).map((file, index) =>
      withOrigin(defined({ ...base("file", index), mime: mimeOf(file), url: file.uri, filename: file.name }), file),
    ),
    ...(prompt.agents ?? []).map((agent, index) => withOrigin({ ...base("agent", index), name: agent.name }, agent)),
  ] as V1.Part[]
}

export function promptToV2(parts: readonly V1.Part[]): Required<Prompt> & { layout: TextLayout[] } {
  const odd = parts.find(({ type }) => !["text", "file", "agent"].includes(type))
  if (odd) throw new Error(`a prompt on OpenCode 2 cannot hold a part of type "${odd.type}"`)
  const texts = parts.filter((part) => part.type === "text")
  return {
    text: texts.map(({ text }) => text).join(SEPARATOR),
    layout: texts.map(({ text, synthetic, ignored, metadata }) =>
      defined({ length: text.length, synthetic, ignored, metadata }),
    ),
    files: parts
      .filter((part) => part.type === "file")
      .map((part) => defined({ ...originOf<PromptFile>(part), uri: part.url, name: part.filename })),
    agents: parts
      .filter((part) => part.type === "agent")
      .map((part) => ({ ...originOf<object>(part), name: part.name })),
  }
}

/** OpenCode 2's TUI shows all of a message's text, so synthetic parts beside the user's words move into the layout. */
export function hideSynthetic(text: string, layout: TextLayout[]): { text: string; layout: TextLayout[] } {
  const parts = splitText(text, { version: 1, parts: layout }) ?? []
  const shown = parts.filter(({ synthetic }) => !synthetic)
  if (!shown.some((part) => part.text !== "")) return { text, layout }
  return {
    text: shown.map((part) => part.text).join(SEPARATOR),
    layout: layout.map((part, at) => (part.synthetic ? { ...part, text: parts[at]?.text } : part)),
  }
}
