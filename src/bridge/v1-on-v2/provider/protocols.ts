// Where each streaming protocol keeps an answer's text. A frame's shape tells which protocol it is.

/** One server-sent event's data. Only the members that matter here are typed. */
export interface Frame {
  type?: string
  text?: string
  delta?: string | { type?: string; text?: string }
  content_block?: { type?: string; text?: string }
  part?: { text?: string }
  item?: { type?: string; content?: { text?: string }[] }
  choices?: { delta?: { content?: unknown }; finish_reason?: string | null }[]
  candidates?: { content?: { parts?: { text?: string; thought?: boolean }[] }; finishReason?: string }[]
}

/** A member of a frame that holds text. */
export type Slot = readonly [holder: object, key: string]

export interface Reading {
  /** The pieces of text that the frame adds. */
  pieces?: Slot[]
  /** Places where the frame repeats the whole text. */
  repeats?: Slot[]
  /** Whether the text is complete with this frame. */
  ends?: boolean
}

const slots = (key: string, ...holders: (object | undefined)[]): Slot[] =>
  holders.flatMap((holder) => (holder && typeof Reflect.get(holder, key) === "string" ? [[holder, key] as const] : []))

function openaiChat({ choices: [choice] = [] }: Frame): Reading {
  return { pieces: slots("content", choice?.delta), ends: Boolean(choice?.finish_reason) }
}

function openaiResponses(frame: Frame): Reading {
  if (frame.type === "response.output_text.delta") return { pieces: slots("delta", frame) }
  if (frame.type === "response.output_text.done") return { repeats: slots("text", frame) }
  if (frame.type === "response.content_part.done") return { repeats: slots("text", frame.part) }
  if (frame.type !== "response.output_item.done" || frame.item?.type !== "message") return {}
  return { repeats: slots("text", ...(frame.item.content ?? [])), ends: true }
}

function anthropic({ type, delta, content_block }: Frame): Reading {
  return {
    pieces: slots("text", content_block, typeof delta === "object" ? delta : undefined),
    ends: type === "content_block_stop",
  }
}

function gemini({ candidates: [candidate] = [] }: Frame): Reading {
  const parts = candidate?.content?.parts?.filter((part) => !part.thought) ?? []
  return { pieces: slots("text", ...parts), ends: Boolean(candidate?.finishReason) }
}

export function readFrame(frame: Frame): Reading {
  if (frame.choices) return openaiChat(frame)
  if (frame.candidates) return gemini(frame)
  return frame.type?.startsWith("response.") ? openaiResponses(frame) : anthropic(frame)
}
