import type { ModelRef } from "@opencode/client"
import type { RequestMessage } from "../../translate/messages.ts"
import { inputSchemaOf } from "../../v2/tool-schema.ts"
import type { Tool } from "../../v2/tool-editor.ts"
import { unlessAborted } from "../activity.ts"
import { type ChatBody, readRequest, type RequestKind } from "../chat.ts"
import { LIMIT, PROVIDER, type Reply } from "../model.ts"
import {
  BASE_PROMPT,
  chatBody,
  describeProject,
  MODEL_URL,
  ModelFailure,
  modelFetch,
  postOf,
  sessionHeaders,
} from "../request.ts"
import { decodeReply } from "../stream.ts"
import { describeCodeMode } from "./code-mode.ts"
import { agentOf, type V2Host } from "./host.ts"
import { conversationOf, type Session } from "./sessions.ts"
import { toolsOf } from "./tools.ts"

type Kind = "primary" | "compaction" | "title" | "generate"
type Shown = { description: string; input: Record<string, unknown> }

/** The event of the hooks `context`, `compaction`, `generate` and `title`. */
export interface Draft {
  sessionID: string
  model: ModelRef
  agent?: string
  system: { type: "text"; text: string }[]
  messages: RequestMessage[]
  options: Record<string, unknown>
  tools?: Record<string, Shown>
  result?: unknown
}

const KINDS: Record<Kind, RequestKind> = { primary: "turn", generate: "turn", compaction: "compaction", title: "title" }

export const modelOf = ({ world }: V2Host): ModelRef => ({ id: world.model.id, providerID: PROVIDER })

/** The request as the plugins leave it, and the tool behind each name in it. */
export async function draftRequest(
  host: V2Host,
  session: Session,
  hook: string,
  more: RequestMessage[] = [],
): Promise<{ draft: Draft; tools: Map<string, Tool> }> {
  const agent = agentOf(host, session)
  const { direct, inCodeMode } = toolsOf(host, session)
  const conversation = conversationOf(session)
  const shown = new Map<Shown, Tool>()
  for (const tool of direct)
    shown.set({ description: tool.description, input: JSON.parse(JSON.stringify(await inputSchemaOf(tool))) }, tool)
  const texts = [agent.system ?? BASE_PROMPT, ...describeCodeMode(inCodeMode), ...describeProject(host.world)]
  const draft = await host.runtime.trigger<Draft>(hook, {
    sessionID: session.info.id,
    model: modelOf(host),
    agent: agent.id,
    system: texts.map((text) => ({ type: "text", text })),
    messages: [...(host.runtime.hooks.has(hook) ? structuredClone(conversation) : conversation), ...more],
    options: { maxTokens: LIMIT.output },
    tools: Object.fromEntries(Array.from(shown, ([entry, { id }]) => [id, entry])),
  })
  // A plugin may rename a tool by moving its entry, but it cannot add one.
  const behind = Object.entries(draft.tools ?? {}).map(
    ([name, entry]) => [name, shown.get(entry) ?? direct.find(({ id }) => id === name)] as const,
  )
  for (const [name, tool] of behind) if (!tool) delete draft.tools?.[name]
  return { draft, tools: new Map(behind.filter(([, tool]) => tool) as [string, Tool][]) }
}

/** Goes through a Request and a Response, which plugins may rewrite or replace. */
async function overHttp(
  { runtime, world }: V2Host,
  call: { kind: Kind },
  url: string,
  headers: Record<string, string>,
  body: ChatBody,
): Promise<Reply> {
  const { request } = await runtime.trigger("session.http.request", {
    ...call,
    request: new Request(url, postOf(headers, body)),
  })
  const response = await modelFetch(world, KINDS[call.kind])(request.clone())
  return decodeReply((await runtime.trigger("session.http.response", { ...call, request, response })).response)
}

export async function askModel(
  host: V2Host,
  session: Session,
  kind: Kind,
  draft: Draft,
  signal: AbortSignal,
): Promise<Reply> {
  const { runtime, world } = host
  const {
    sessionID,
    model,
    agent = "title",
    messages,
    options: { maxTokens, topK: _, ...options },
  } = draft
  const call = { sessionID, agent, model, kind }
  const target = { ...call, baseURL: MODEL_URL, headers: sessionHeaders(sessionID, session.info.parentID) }
  const { baseURL, headers } = await runtime.trigger("session.model.request", target)

  const tools = Object.entries(draft.tools ?? {}).map(([name, { description, input }]) => ({
    name,
    description,
    parameters: input,
  }))
  // OpenCode 2 drops the options that it does not know.
  const known = Object.entries(options).filter(([name]) =>
    /^(temperature|topP|seed|stop|\w+Penalty|reasoningEffort)$/.test(name),
  )
  const parameters = { max_completion_tokens: maxTokens, ...Object.fromEntries(known) }
  const body = chatBody(
    { system: [draft.system.map(({ text }) => text).join("\n")], messages, tools, parameters },
    world,
  )
  const hooked = runtime.hooks.has("session.http.request") || runtime.hooks.has("session.http.response")
  const answering = hooked
    ? overHttp(host, call, `${baseURL}/chat/completions`, headers, body)
    : world.model.answer(readRequest(body, headers, KINDS[kind]))
  const reply = await unlessAborted(signal, answering)
  if (reply.error) throw new ModelFailure(reply.error)
  return reply
}
