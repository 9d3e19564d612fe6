// What OpenCode 1 stores of a session, in the shapes of OpenCode 2's methods and events.
import type { ModelRef, SessionInfo, SessionMessageInfo, SessionStructuredError } from "@opencode/client"
import type * as V1 from "../contract/v1.ts"
import type { V1Message } from "./messages.ts"
import { rulesetToV2 } from "./permissions.ts"
import { type Prompt, promptToV2 } from "./prompt.ts"
import { defined } from "./records.ts"
import { type Content, contentToV2 } from "./results.ts"
import type { ToolTranslator } from "./tools.ts"

type V1Error = NonNullable<V1.AssistantMessage["error"]>
type Tokens = SessionInfo["tokens"]

const UNTITLED = /^(New|Child) session - \d{4}-\d\d-\d\dT[\d:.]+Z$/
const ERROR_TYPES: Partial<Record<V1Error["name"], string>> = {
  MessageAbortedError: "aborted",
  ProviderAuthError: "provider.auth",
  ContentFilterError: "provider.content-filter",
  ContextOverflowError: "provider.context-overflow",
}
const STATUS_TYPES: Record<number, string> = { 401: "provider.auth", 403: "provider.auth", 429: "provider.rate-limit" }

export function modelOf({ providerID, modelID, variant }: V1.UserMessage["model"]): ModelRef {
  return defined({ id: modelID, providerID, variant })
}

export function tokensToV2({ input = 0, output = 0, reasoning = 0, cache }: Partial<Tokens> = {}): Tokens {
  return { input, output, reasoning, cache: { read: cache?.read ?? 0, write: cache?.write ?? 0 } }
}

export function sessionToV2(session: V1.Session): SessionInfo {
  const { id, parentID, projectID, agent, model, title, metadata, permission, time } = session
  return defined({
    id,
    parentID,
    projectID,
    agent,
    model,
    cost: session.cost ?? 0,
    tokens: tokensToV2(session.tokens),
    time: defined({ created: time.created, updated: time.updated, archived: time.archived }),
    title: UNTITLED.test(title) ? undefined : title,
    location: { directory: session.directory },
    metadata: metadata as SessionInfo["metadata"],
    permissions: permission && rulesetToV2(permission),
  })
}

export function errorToV2(error: V1Error): SessionStructuredError {
  const message = String((error.data as { message?: unknown }).message ?? error.name)
  if (error.name !== "APIError") return { type: ERROR_TYPES[error.name] ?? "unknown", message }
  const { statusCode: status, responseBody: body } = error.data
  const type = status
    ? (STATUS_TYPES[status] ?? (status >= 500 ? "provider.internal" : "provider.invalid-request"))
    : "provider.transport"
  return defined({ type, message, status, response: body === undefined ? undefined : { body } })
}

export function toolErrorToV2(message: string): SessionStructuredError {
  if (message === "Tool execution aborted") return { type: "aborted", message }
  const refused = /^(Permission denied|The user (rejected permission|has specified a rule))/.test(message)
  return { type: refused ? "permission.rejected" : "tool.execution", message }
}

/** The parts that the user wrote or attached. OpenCode 1 adds synthetic ones, such as the contents of files. */
export function ownParts(parts: readonly V1.Part[]): V1.Part[] {
  return parts.filter((part) =>
    part.type === "text" ? !part.synthetic && !part.ignored : part.type === "file" || part.type === "agent",
  )
}

/** A user's message, or a synthetic one if the user wrote none of it. */
export function saidToV2(parts: readonly V1.Part[]): Prompt & { type: "user" | "synthetic" } {
  const own = ownParts(parts)
  const { text, files, agents } = promptToV2(own.length > 0 ? own : parts.filter((part) => part.type === "text"))
  return {
    type: own.length > 0 ? "user" : "synthetic",
    text,
    ...(files.length > 0 && { files }),
    ...(agents.length > 0 && { agents }),
  }
}

export const textOf = ({ parts }: V1Message): string =>
  parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n")

export function toolStateToV2(
  { tool, state }: V1.ToolPart,
  tools: ToolTranslator,
): { content?: readonly Content[] } & Record<string, unknown> {
  if (state.status === "pending") return { status: "streaming", input: state.raw }
  const common = { status: state.status, input: tools.args(tool, state.input), metadata: state.metadata ?? {} }
  if (state.status === "running") return common
  return state.status === "error"
    ? { ...common, error: toolErrorToV2(state.error) }
    : { ...common, content: contentToV2(state) }
}

function answerToV2(info: V1.AssistantMessage, parts: V1.Part[], tools: ToolTranslator): object {
  const { id, agent, finish, cost, error, time } = info
  const content = parts.flatMap((part): object[] => {
    if (part.type === "text" || part.type === "reasoning") return [{ type: part.type, text: part.text }]
    if (part.type !== "tool") return []
    const span: { start?: number; end?: number } = "time" in part.state ? part.state.time : {}
    const when = defined({ created: span.start ?? time.created, ran: span.start, completed: span.end })
    return [
      { type: "tool", id: part.callID, name: tools.name(part.tool), state: toolStateToV2(part, tools), time: when },
    ]
  })
  return defined({
    id,
    type: "assistant",
    agent,
    model: modelOf(info),
    content,
    finish,
    cost,
    tokens: tokensToV2(info.tokens),
    error: error && errorToV2(error),
    time,
  })
}

const isSummary = ({ info }: V1Message): boolean =>
  info.role === "assistant" && Boolean(info.summary && info.finish && !info.error)

/** The messages that the model still sees: the latest summary, the tail that it kept, and all that follows. */
export function sinceCompaction(messages: readonly V1Message[]): V1Message[] {
  const at = messages.findLastIndex(isSummary)
  const asked = messages.findLastIndex(
    ({ info }) => info.id === (messages[at]?.info as V1.AssistantMessage | undefined)?.parentID,
  )
  if (asked < 0) return [...messages]
  const tailID = messages[asked]?.parts.find((part) => part.type === "compaction")?.tail_start_id
  const tail = messages.findIndex(({ info }) => info.id === tailID)
  return [...messages.slice(asked, at + 1), ...(tail < 0 ? [] : messages.slice(tail, asked)), ...messages.slice(at + 1)]
}

export function historyToV2(messages: readonly V1Message[], tools: ToolTranslator): SessionMessageInfo[] {
  let reason = "auto"
  return messages.flatMap((message): object[] => {
    const { info, parts } = message
    const common = { id: info.id, time: { created: info.time.created } }
    const asked = parts.find((part) => part.type === "compaction")
    if (asked) reason = asked.auto ? "auto" : "manual"
    if (info.role === "user") return asked ? [] : [{ ...common, ...saidToV2(parts) }]
    if (!info.summary) return [answerToV2(info, parts, tools)]
    return isSummary(message)
      ? [{ ...common, type: "compaction", status: "completed", reason, summary: textOf(message) }]
      : []
  }) as SessionMessageInfo[]
}
