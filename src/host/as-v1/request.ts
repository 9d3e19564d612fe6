import type { AgentInfo } from "@opencode/client"
import { HEADER as BRIDGE_HEADER, intercepting } from "../../bridge/v2-on-v1/intercept.ts"
import type * as V1 from "../../contract/v1.ts"
import { messagesToV2, type RequestMessage, type V1Message } from "../../translate/messages.ts"
import { providerToV1 } from "../../translate/models.ts"
import type { ToolTranslator } from "../../translate/tools.ts"
import type { HookArgs } from "../../v1/runtime.ts"
import { unlessAborted } from "../activity.ts"
import { type OfferedTool, readRequest, type RequestKind } from "../chat.ts"
import { LIMIT, type Reply } from "../model.ts"
import {
  BASE_PROMPT,
  chatBody,
  describeProject,
  MODEL_URL,
  ModelFailure,
  modelFetch,
  postOf,
  scriptedCatalog,
  sessionHeaders,
} from "../request.ts"
import { decodeReply } from "../stream.ts"
import type { V1Host } from "./host.ts"
import { lastUser, type Session } from "./sessions.ts"

const SAME_NAMES: ToolTranslator = { name: (tool) => tool, permission: (name) => name, args: (_, args) => args }

export interface Ask {
  kind: RequestKind
  agent: AgentInfo
  messages: RequestMessage[]
  tools?: OfferedTool[]
  signal: AbortSignal
}

export function describeModel({ world }: V1Host): { provider: V1.Provider; model: V1.Model } {
  const { provider: info, model } = scriptedCatalog(world)
  const provider = providerToV1(info, [model])
  return { provider, model: provider.models[model.id] as V1.Model }
}

/** The messages as the model gets them. Plugins edit a copy, so their edits are not stored. */
export async function transformMessages({ runtime }: V1Host, stored: V1Message[]): Promise<RequestMessage[]> {
  const hook = "experimental.chat.messages.transform"
  const messages = runtime.uses(hook) ? structuredClone(stored) : stored
  await runtime.trigger(hook, {}, { messages: messages as never })
  const asked = (part: V1.Part): V1.Part =>
    part.type === "compaction" ? { ...part, type: "text", text: "What did we do so far?" } : part
  return messagesToV2(
    messages.map(({ info, parts }) => ({ info, parts: parts.map(asked) })),
    SAME_NAMES,
  )
}

export async function askModel(
  host: V1Host,
  session: Session,
  { kind, agent, messages, tools = [], signal }: Ask,
): Promise<Reply> {
  const { runtime, world } = host
  const { id: sessionID, parentID } = session.info
  const message = lastUser(session)
  const { provider, model } = describeModel(host)

  // OpenCode 1 keeps its own array, so only edits in place count.
  const own = [agent.system ?? BASE_PROMPT, ...(kind === "turn" ? describeProject(world) : []), message.system]
  const system = [own.filter(Boolean).join("\n")]
  await runtime.trigger("experimental.chat.system.transform", { sessionID, model: model as never }, { system })

  const input = { sessionID, agent: agent.id, model, provider, message } as never
  const { temperature, top_p, ...options } = agent.request.body as Record<string, never>
  const defaults = {
    temperature,
    topP: top_p,
    topK: undefined,
    maxOutputTokens: LIMIT.output,
    options,
  } as unknown as HookArgs<"chat.params">[1]
  const params = await runtime.trigger("chat.params", input, defaults)
  const { headers } = await runtime.trigger("chat.headers", input, { headers: {} })

  const parameters = {
    max_tokens: params.maxOutputTokens,
    temperature: params.temperature,
    topP: params.topP,
    ...params.options,
  }
  const offered = tools.filter(({ name }) => message.tools?.[name] !== false)
  const body = chatBody({ system, messages, tools: offered, parameters }, world)
  const sent: Record<string, string> = { ...sessionHeaders(sessionID, parentID), ...headers }
  const answering =
    BRIDGE_HEADER in sent
      ? intercepting(modelFetch(world, kind))(`${MODEL_URL}/chat/completions`, postOf(sent, body)).then(decodeReply)
      : world.model.answer(readRequest(body, sent, kind))
  const reply = await unlessAborted(signal, answering)
  if (reply.error) throw new ModelFailure(reply.error)
  return reply
}
