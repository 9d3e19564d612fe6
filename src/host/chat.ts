// The OpenAI chat format, in which every host's requests are shown.

export interface ChatMessage {
  role: "system" | "user" | "assistant" | "tool"
  content: string | { type: string; text?: string }[] | null
  tool_calls?: { id: string; type: "function"; function: { name: string; arguments: string } }[]
  tool_call_id?: string
}

export interface OfferedTool {
  name: string
  description: string
  /** A JSON Schema. */
  parameters: Record<string, unknown>
}

export interface ChatBody {
  model: string
  messages: ChatMessage[]
  tools?: { type: "function"; function: OfferedTool }[]
  [parameter: string]: unknown
}

export type RequestKind = "turn" | "title" | "compaction"

/** One request to the model. `system`, `user` and `tools` are read from `body`. */
export interface ModelRequest {
  kind: RequestKind
  session: string | undefined
  headers: Record<string, string>
  body: ChatBody
  system: string
  user: string[]
  tools: Record<string, OfferedTool>
}

export function textOf({ content }: ChatMessage): string {
  return typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("\n")
}

// Nothing on the wire names a request's purpose, so it is read from OpenCode's own prompts.
function kindOf(system: string, lastUser: string): RequestKind {
  if (/You are a title generator|You name conversations/.test(system)) return "title"
  const summarizes =
    system.includes("context summarization agent") || lastUser.includes("Return only the structured summary")
  return summarizes ? "compaction" : "turn"
}

export function readRequest(body: ChatBody, headers: Record<string, string>, kind?: RequestKind): ModelRequest {
  const said = (role: string): string[] => body.messages.filter((message) => message.role === role).map(textOf)
  const system = said("system").join("\n")
  const user = said("user")
  return {
    kind: kind ?? kindOf(system, user.at(-1) ?? ""),
    session: headers["x-opencode-session-id"],
    headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value])),
    body,
    system,
    user,
    tools: Object.fromEntries((body.tools ?? []).map((tool) => [tool.function.name, tool.function])),
  }
}
