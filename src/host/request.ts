import fs from "node:fs"
import path from "node:path"
import type { ModelInfo, ProviderInfo, SessionStructuredError } from "@opencode/client"
import { causeOf } from "../contract/reporter.ts"
import { blankModel } from "../translate/models.ts"
import { packageToV2 } from "../translate/packages.ts"
import type { RequestMessage } from "../translate/messages.ts"
import type { ToolResultPart } from "../translate/parts.ts"
import { defined } from "../translate/records.ts"
import { asText, type Content, contentToV1 } from "../translate/results.ts"
import { type ChatBody, type ChatMessage, type OfferedTool, readRequest, type RequestKind } from "./chat.ts"
import { LIMIT, PROVIDER, PROVIDER_PACKAGE, type Reply } from "./model.ts"
import { encodeReply } from "./stream.ts"
import type { World } from "./world.ts"

export const BASE_PROMPT = "You are a coding agent in plugspan's stand-in for OpenCode."
export const SUMMARY_PROMPT = "Summarize the conversation for the agent that continues it."

/** Nothing listens here: the model is answered in process. */
export const MODEL_URL = "http://localhost:0/v1"

const WIRE_NAMES: Record<string, string> = {
  topP: "top_p",
  frequencyPenalty: "frequency_penalty",
  presencePenalty: "presence_penalty",
  reasoningEffort: "reasoning_effort",
}

export interface Outgoing {
  system: string[]
  messages: readonly RequestMessage[]
  tools: OfferedTool[]
  parameters: Record<string, unknown>
}

/** What the system prompt says of the project. */
export function describeProject({ directory, worktree }: World): string[] {
  const files = [...new Set([worktree, directory])].map((folder) => path.join(folder, "AGENTS.md"))
  return [
    `<env>\n  Working directory: ${directory}\n  Workspace root folder: ${worktree}\n</env>`,
    ...files.filter(fs.existsSync).map((file) => `Instructions from: ${file}\n${fs.readFileSync(file, "utf8")}`),
  ]
}

export function sessionHeaders(sessionID: string, parentID: string | undefined): Record<string, string> {
  return {
    "x-opencode-session-id": sessionID,
    "x-session-affinity": sessionID,
    "X-Session-Id": sessionID,
    ...(parentID && { "x-opencode-parent-session-id": parentID, "x-parent-session-id": parentID }),
  }
}

function resultText({ type, value }: ToolResultPart["result"], { as }: World): string {
  if (type === "content") return contentToV1(value as Content[]).output
  // OpenCode 1 sends an error's message, and OpenCode 2 the whole error.
  return type === "error" && as === "v1" ? (value as { error: Error }).error.message : asText(value)
}

function toChat({ role, content }: RequestMessage, world: World): ChatMessage[] {
  if (role === "tool") {
    const results = content.filter((part) => part.type === "tool-result")
    return results.map(({ id, result }) => ({ role, tool_call_id: id, content: resultText(result, world) }))
  }
  const text = content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n")
  const calls = content
    .filter((part) => part.type === "tool-call")
    .map(({ id, name, input }) => ({
      id,
      type: "function" as const,
      function: { name, arguments: JSON.stringify(input) },
    }))
  return [{ role, content: text, ...(calls.length > 0 && { tool_calls: calls }) }]
}

export function chatBody({ system, messages, tools, parameters }: Outgoing, world: World): ChatBody {
  return {
    model: world.model.id,
    ...Object.fromEntries(
      Object.entries(defined(parameters)).map(([name, value]) => [WIRE_NAMES[name] ?? name, value]),
    ),
    messages: [
      ...system.map((content): ChatMessage => ({ role: "system", content })),
      ...messages.flatMap((message) => toChat(message, world)),
    ],
    ...(tools.length > 0 && {
      tools: tools.map(({ name, description, parameters }) => ({
        type: "function",
        function: { name, description, parameters },
      })),
    }),
    stream: true,
  }
}

export const userMessage = (text: string): RequestMessage => ({ role: "user", content: [{ type: "text", text }] })

/** The one provider and model. Whatever model an agent or a prompt names, this one answers. */
export function scriptedCatalog({ model: { id } }: World): { provider: ProviderInfo; model: ModelInfo } {
  const provider = {
    id: PROVIDER,
    name: PROVIDER,
    activation: "enabled",
    package: packageToV2(PROVIDER_PACKAGE),
    settings: { baseURL: MODEL_URL },
  }
  return { provider: provider as ProviderInfo, model: { ...blankModel(PROVIDER, id), limit: { ...LIMIT } } }
}

/** The scripted model behind a `fetch`, for hooks that work on a Request and a Response. */
export function modelFetch({ model }: World, kind: RequestKind): typeof fetch {
  return async (target, init) => {
    const request = new Request(target, init)
    if (request.url.startsWith("data:")) return new Response("")
    const wire = encodeReply(
      await model.answer(readRequest(await request.json(), Object.fromEntries(request.headers), kind)),
      model.id,
    )
    return new Response(wire.body, wire)
  }
}

export function postOf(headers: Record<string, string>, body: ChatBody): RequestInit {
  return { method: "POST", headers: { "content-type": "application/json", ...headers }, body: JSON.stringify(body) }
}

export const isFull = (tokens: number): boolean => tokens >= LIMIT.context - LIMIT.output

/** A request that the model refused. */
export class ModelFailure extends Error {
  readonly status: number

  constructor({ status, message }: NonNullable<Reply["error"]>) {
    super(message)
    this.status = status
  }
}

/** Why a turn ended early, in OpenCode 2's form. */
export function failureOf(error: unknown, signal: AbortSignal): SessionStructuredError {
  if (signal.aborted) return { type: "aborted", message: "Aborted" }
  if (error instanceof ModelFailure)
    return { type: "provider.invalid-request", message: error.message, status: error.status }
  return { type: "unknown", message: causeOf(error) }
}
