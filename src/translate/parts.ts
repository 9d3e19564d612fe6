import { isRecord } from "../contract/record.ts"
import type * as V1 from "../contract/v1.ts"
import { originOf, withOrigin } from "./origin.ts"
import { asText, contentToV1, contentToV2, type Content } from "./results.ts"
import { toolsInto, type ToolTranslator } from "./tools.ts"

type Provided = { providerMetadata?: Record<string, unknown>; providerExecuted?: boolean }
type TextPart = Provided & { type: "text" | "reasoning"; text: string }
type ToolCallPart = Provided & { type: "tool-call"; id: string; name: string; input: unknown }
export type ToolResultPart = Provided & {
  type: "tool-result"
  id: string
  name: string
  result: { type: "text" | "json" | "error" | "content"; value: unknown }
}
export interface Media {
  mediaType: string
  source: { type: string; data?: string | Uint8Array; url?: string; mediaType?: string }
}
type MediaPart = { type: "media"; media: Media; filename?: string }
export type RequestPart = TextPart | MediaPart | ToolCallPart | ToolResultPart | { type: "compaction" | "effort" }

type ToolState = V1.ToolPart["state"]
const CLEARED = "[Old tool result content cleared]"
const INTERRUPTED = "[Tool execution was interrupted]"

/** A part has the same id in events, in the history and in a request. */
export function partID(messageID: string, kind: string, key: string | number = ""): string {
  return `prt_${messageID.startsWith("msg_") ? messageID.slice(4) : messageID}${kind}${key}`
}

function urlOf({ mediaType, source: { data, url } }: Media): string {
  return (
    url ?? `data:${mediaType};base64,${typeof data === "string" ? data : Buffer.from(data ?? []).toString("base64")}`
  )
}

function mediaOf({ mime: mediaType, url }: { mime: string; url: string }): Media {
  const prefix = /^data:[^,]*;base64,/.exec(url)?.[0]
  return {
    mediaType,
    source: prefix ? { type: "base64", data: url.slice(prefix.length), mediaType } : { type: "url", url, mediaType },
  }
}

function errorText(value: unknown): string {
  return (value as { error?: { message?: string } } | null)?.error?.message ?? asText(value)
}

function contentIn({ type, value }: ToolResultPart["result"]): readonly Content[] {
  return type === "content" ? (value as Content[]) : [{ type: "text", text: asText(value) }]
}

function resultOf(state: ToolState, before?: ToolResultPart["result"]): ToolResultPart["result"] {
  if (state.status !== "completed") {
    const message = state.status === "error" ? state.error : INTERRUPTED
    if (before?.type === "error" && errorText(before.value) === message) return before
    return { type: "error", value: { error: { type: "tool.execution", message }, content: [] } }
  }
  if (state.time?.compacted) return { type: "text", value: CLEARED }
  const original = before && before.type !== "error" ? contentIn(before) : undefined
  const content = contentToV2(state, original)
  if (before && content === original) return before
  return content.length > 1 ? { type: "content", value: content } : { type: "text", value: asText(state.output) }
}

function isSameResult(a: ToolResultPart["result"], b: ToolResultPart["result"]): boolean {
  return a.type === b.type && (a.type === "text" ? a.value === b.value : JSON.stringify(a) === JSON.stringify(b))
}

/** Unlike `structuredClone`, this shares the strings, which can be whole files. */
function copyOf(json: unknown): unknown {
  if (Array.isArray(json)) return json.map(copyOf)
  if (!isRecord(json)) return json
  const copy = { ...json }
  for (const key in copy) if (typeof copy[key] === "object") copy[key] = copyOf(copy[key])
  return copy
}

function stateOf(
  input: Record<string, unknown>,
  outcome: ToolResultPart | undefined,
  at: number,
  before?: ToolState,
): ToolState {
  if (before && outcome && isSameResult(resultOf(before), outcome.result)) return { ...before, input }
  if (!outcome) return { status: "running", input, time: { start: at } }
  const time = { start: at, end: at }
  if (outcome.result.type === "error") return { status: "error", input, error: errorText(outcome.result.value), time }
  const { title = "", metadata = {} } = before?.status === "completed" ? before : {}
  return { status: "completed", input, title, metadata, time, ...contentToV1(contentIn(outcome.result)) } as ToolState
}

/** The parts of one message. `content` includes the results of its calls. */
export function partsToV1(
  content: readonly RequestPart[],
  info: V1.Message,
  tools: ToolTranslator = toolsInto.v1,
): V1.Part[] {
  const results = new Map<string, ToolResultPart>()
  for (const part of content) if (part.type === "tool-result") results.set(part.id, part)
  const counts: Record<string, number> = {}
  const parts: V1.Part[] = []
  function add(source: RequestPart, type: string, own: object, origin: object = source, key?: string): void {
    const id = partID(info.id, type, key ?? (counts[type] = (counts[type] ?? -1) + 1))
    const part: Record<string, unknown> = { id, sessionID: info.sessionID, messageID: info.id, type }
    if (type === "reasoning") part.time = { start: info.time.created }
    Object.assign(part, originOf(source), own).type = type
    if ("providerMetadata" in source && source.providerMetadata) part.metadata = source.providerMetadata
    parts.push(withOrigin(part, origin) as V1.Part)
  }
  for (const part of content) {
    if (part.type === "text" || part.type === "reasoning") add(part, part.type, { text: part.text })
    if (part.type === "media") {
      const { media, filename } = part
      add(part, "file", { mime: media.mediaType, url: urlOf(media), ...(filename && { filename }) })
    }
    if (part.type !== "tool-call") continue
    const outcome = results.get(part.id)
    // The stored input is shared with the session, and plugins edit in place.
    const input = tools.args(part.name, copyOf(part.input)) as Record<string, unknown>
    const state = stateOf(input, outcome, info.time.created, originOf<V1.ToolPart>(part)?.state)
    add(part, "tool", { callID: part.id, tool: tools.name(part.name), state }, { call: part, outcome }, part.id)
  }
  return parts
}

/** What a request holds for one part: nothing, one part, or a call and its result. */
export function partToV2(part: V1.Part, tools: ToolTranslator = toolsInto.v2): RequestPart[] {
  const provided = "metadata" in part && part.metadata ? { providerMetadata: part.metadata } : {}
  if (part.type === "text" || part.type === "reasoning") {
    if (part.type === "text" && (part.ignored || part.text === "")) return []
    const before = originOf<TextPart>(part)
    return [withOrigin({ ...(before ?? provided), type: part.type, text: part.text }, part)]
  }
  if (part.type === "file") {
    const before = originOf<MediaPart>(part)
    if (before && urlOf(before.media) === part.url) return [before]
    // OpenCode 1 sends text files and folders as text parts of their own.
    if (part.mime === "text/plain" || part.mime === "application/x-directory") return []
    return [
      withOrigin({ type: "media", media: mediaOf(part), ...(part.filename && { filename: part.filename }) }, part),
    ]
  }
  if (part.type !== "tool") return []
  const before = originOf<{ call: ToolCallPart; outcome?: ToolResultPart }>(part)
  const named = { id: part.callID, name: tools.name(part.tool) }
  const call: ToolCallPart = {
    ...(before?.call ?? provided),
    type: "tool-call",
    ...named,
    input: tools.args(part.tool, part.state.input),
  }
  if (before && !before.outcome && part.state.status === "running") return [call]
  const result = resultOf(part.state, before?.outcome?.result)
  return [withOrigin(call, part), { ...before?.outcome, type: "tool-result", ...named, result }]
}
