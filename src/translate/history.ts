// What OpenCode 2 stores of a session, in the shapes of OpenCode 1's client and events.
import type {
  SessionInfo,
  SessionMessageAssistant,
  SessionMessageAssistantTool,
  SessionMessageInfo,
  SessionStructuredError,
} from "@opencode/client"
import type * as V1 from "../contract/v1.ts"
import type { V1Message } from "./messages.ts"
import { partID } from "./parts.ts"
import { rulesetToV1 } from "./permissions.ts"
import { notesIn, promptToV1 } from "./prompt.ts"
import { defined } from "./records.ts"
import { v1Details, type Project } from "./result-details.ts"
import { resultToV1 } from "./results.ts"
import type { ToolTranslator } from "./tools.ts"

/** Who answers in a session. */
export interface Selection {
  agent: string
  model: V1.UserMessage["model"]
}

export interface HistoryContext extends Project {
  sessionID: string
  tools: ToolTranslator
}

const NO_TOKENS = { input: 0, output: 0, reasoning: 0, cache: { read: 0, write: 0 } }

export function selectionOf(
  agent: string,
  { providerID, id, variant }: { providerID: string; id: string; variant?: string },
): Selection {
  const model = { providerID, modelID: id }
  return { agent, model: variant === undefined || variant === "default" ? model : { ...model, variant } }
}

export function sessionToV1(session: SessionInfo & { slug?: string }, version: string): V1.Session {
  const { id, projectID, parentID, agent, model, cost, tokens, metadata, permissions, time } = session
  const untitled = `${parentID ? "Child" : "New"} session - ${new Date(time.created).toISOString()}`
  return defined({
    id,
    slug: session.slug ?? id,
    projectID,
    directory: session.location.directory,
    parentID,
    title: session.title ?? untitled,
    version,
    agent,
    model,
    cost,
    tokens,
    metadata,
    permission: permissions && rulesetToV1(permissions),
    time: defined({ created: time.created, updated: time.updated, archived: time.archived }),
  })
}

export function errorToV1({
  type,
  message,
  status,
  response,
}: SessionStructuredError): NonNullable<V1.AssistantMessage["error"]> {
  if (type === "aborted") return { name: "MessageAbortedError", data: { message } }
  if (/overflow/.test(type)) return { name: "ContextOverflowError", data: { message } }
  if (status === undefined) return { name: "UnknownError", data: { message } }
  const isRetryable = status === 429 || status >= 500
  return { name: "APIError", data: defined({ message, statusCode: status, isRetryable, responseBody: response?.body }) }
}

export function userInfo(id: string, sessionID: string, created: number, selection: Selection): V1.UserMessage {
  return { id, sessionID, role: "user", time: { created }, agent: selection.agent, model: { ...selection.model } }
}

export function assistantInfo(
  message: Omit<SessionMessageAssistant, "content" | "type">,
  parentID: string,
  context: HistoryContext,
): V1.AssistantMessage {
  const { id, agent, cost = 0, tokens = NO_TOKENS, finish, error, time } = message
  const total = tokens.input + tokens.output + tokens.reasoning + tokens.cache.read + tokens.cache.write
  const { providerID, modelID, variant } = selectionOf(agent, message.model).model
  // Each request translates every message, so this is built without copies.
  const info: V1.AssistantMessage = {
    id,
    sessionID: context.sessionID,
    role: "assistant",
    parentID,
    agent,
    mode: agent,
    providerID,
    modelID,
    path: { cwd: context.directory, root: context.worktree },
    cost,
    tokens: { ...tokens },
    time: { created: time.created },
  }
  if (variant) info.variant = variant
  if (finish) [info.finish, info.tokens.total] = [finish, total]
  if (error) info.error = errorToV1(error)
  if (time.completed !== undefined) info.time.completed = time.completed
  return info
}

export function toolPart(
  { id, name, state, time }: SessionMessageAssistantTool,
  messageID: string,
  context: HistoryContext,
): V1.ToolPart {
  const tool = context.tools.name(name)
  const part = {
    id: partID(messageID, "tool", id),
    sessionID: context.sessionID,
    messageID,
    type: "tool" as const,
    callID: id,
    tool,
  }
  if (state.status === "streaming") return { ...part, state: { status: "pending", input: {}, raw: state.input } }
  const input = context.tools.args(name, state.input)
  const start = time.ran ?? time.created
  if (state.status === "running")
    return { ...part, state: { status: "running", input, metadata: state.metadata, time: { start } } }
  const span = { start, end: time.completed ?? start }
  if (state.status === "error")
    return { ...part, state: { status: "error", input, error: state.error.message, time: span } }
  const result = resultToV1(state)
  return {
    ...part,
    state: {
      status: "completed",
      input,
      ...result,
      ...v1Details(tool, input, result, context),
      time: span,
    } as V1.ToolPart["state"],
  }
}

export function stepPart(type: "step-start" | "step-finish", info: V1.AssistantMessage): V1.Part {
  const { id: messageID, sessionID, finish: reason = "", cost, tokens } = info
  if (type === "step-start") return { id: partID(messageID, "start"), sessionID, messageID, type }
  return { id: partID(messageID, "finish"), sessionID, messageID, type, reason, cost, tokens }
}

export function textPart(
  type: "text" | "reasoning",
  ordinal: number,
  text: string,
  info: V1.Message,
  time: { start: number; end?: number },
): V1.Part {
  return { id: partID(info.id, type, ordinal), sessionID: info.sessionID, messageID: info.id, type, text, time }
}

function assistantToV1(message: SessionMessageAssistant, parentID: string, context: HistoryContext): V1Message {
  const info = assistantInfo(message, parentID, context)
  const ordinals = { text: 0, reasoning: 0 }
  const { created: start, completed: end } = info.time
  const parts = [stepPart("step-start", info)]
  for (const item of message.content) {
    if (item.type === "tool") parts.push(toolPart(item, info.id, context))
    else parts.push(textPart(item.type, ordinals[item.type]++, item.text, info, end ? { start, end } : { start }))
  }
  if (info.finish) parts.push(stepPart("step-finish", info))
  return { info, parts }
}

type Said = Extract<SessionMessageInfo, { type: "user" | "synthetic" | "skill" | "system" }>

export function userToV1(message: Said, sessionID: string, selection: Selection): V1Message {
  const notes = notesIn(message.metadata)
  const info = {
    ...userInfo(message.id, sessionID, message.time.created, selection),
    ...(notes?.system && { system: notes.system }),
  }
  if (message.type !== "user") {
    const synthetic = { version: 1 as const, parts: [{ length: message.text.length, synthetic: true }] }
    return { info, parts: promptToV1(message, notes ?? synthetic, info) }
  }
  const files = message.files?.map(({ source, data, mime, name }) => ({
    uri: source.type === "uri" ? source.uri : `data:${mime};base64,${data}`,
    mime,
    name,
  }))
  return { info, parts: promptToV1({ ...message, files }, notes, info) }
}

type Compacted = Extract<SessionMessageInfo, { type: "compaction"; status: "completed" }>

/** OpenCode 1 stores a compaction as a request and its answer. */
export function compactionToV1(message: Compacted, selection: Selection, context: HistoryContext): V1Message[] {
  const { sessionID } = context
  const request = userInfo(`${message.id.slice(0, -1)}0q`, sessionID, message.time.created, selection)
  const model = message.model ?? { providerID: selection.model.providerID, id: selection.model.modelID }
  const time = { created: message.time.created, completed: message.time.created }
  const info = {
    ...assistantInfo({ ...message, agent: "compaction", model, finish: "stop", time }, request.id, context),
    summary: true,
  }
  const asked = {
    id: partID(request.id, "compaction"),
    sessionID,
    messageID: request.id,
    type: "compaction" as const,
    auto: message.reason === "auto",
  }
  return [
    { info: request, parts: [asked] },
    { info, parts: [textPart("text", 0, message.summary, info, { start: time.created, end: time.created })] },
  ]
}

/** `current` is the session's selection. OpenCode 2 stores none with a user's message, so each takes its answer's. */
export function historyToV1(
  messages: readonly SessionMessageInfo[],
  current: Selection,
  context: HistoryContext,
): V1Message[] {
  let selection = current
  const selections = messages
    .toReversed()
    .map((message) =>
      message.type === "assistant" ? (selection = selectionOf(message.agent, message.model)) : selection,
    )
    .toReversed()
  let parentID = ""
  return messages.flatMap((message, index) => {
    const selected = selections[index] ?? current
    if (message.type === "assistant") return [assistantToV1(message, parentID, context)]
    if (message.type === "compaction")
      return message.status === "completed" ? compactionToV1(message, selected, context) : []
    if (message.type !== "user" && message.type !== "synthetic" && message.type !== "skill") return []
    parentID = message.id
    return [userToV1(message, context.sessionID, selected)]
  })
}
