// A reply as OpenAI's server-sent events, and back.
import type { Reply } from "./model.ts"

interface Chunk {
  choices?: {
    delta?: {
      content?: string
      tool_calls?: { index: number; id?: string; function?: { name?: string; arguments?: string } }[]
    }
  }[]
  usage?: { prompt_tokens: number }
}

export interface Wire {
  status: number
  headers: Record<string, string>
  body: string
}

export function failure(status: number, message: string): Wire {
  return { status, headers: { "content-type": "application/json" }, body: JSON.stringify({ error: { message } }) }
}

export function encodeReply({ text, calls, tokens, error }: Reply, model: string): Wire {
  if (error) return failure(error.status, error.message)
  const chunk = (delta: object, finish_reason: string | null = null, usage?: object): string =>
    JSON.stringify({
      id: "scripted",
      object: "chat.completion.chunk",
      created: 0,
      model,
      choices: [{ index: 0, delta, finish_reason }],
      usage,
    })
  const chunks = [
    ...(text ? [chunk({ role: "assistant", content: text })] : []),
    ...calls.map(({ id, tool, args }, index) =>
      chunk({
        role: "assistant",
        tool_calls: [{ index, id, type: "function", function: { name: tool, arguments: JSON.stringify(args) } }],
      }),
    ),
    chunk({}, calls.length > 0 ? "tool_calls" : "stop", {
      prompt_tokens: tokens,
      completion_tokens: 2,
      total_tokens: tokens + 2,
    }),
    "[DONE]",
  ]
  return {
    status: 200,
    headers: { "content-type": "text/event-stream" },
    body: chunks.map((data) => `data: ${data}\n\n`).join(""),
  }
}

/** Reads a response that plugins may have rewritten or replaced. */
export async function decodeReply(response: Response): Promise<Reply> {
  const [status, body] = [response.status, await response.text()]
  const reply: Reply = { text: "", calls: [], tokens: 0 }
  if (status >= 400) {
    const message = /"message":\s*("(?:[^"\\]|\\.)*")/.exec(body)?.[1]
    return { ...reply, error: { status, message: message ? JSON.parse(message) : body } }
  }
  const calls: { id: string; tool: string; json: string }[] = []
  for (const [, data = ""] of body.matchAll(/(?:^|\n)data: ?(\{[^\r\n]*)/g)) {
    const { choices, usage } = JSON.parse(data) as Chunk
    const { content, tool_calls } = choices?.[0]?.delta ?? {}
    reply.text += content ?? ""
    reply.tokens = usage?.prompt_tokens ?? reply.tokens
    for (const { index, id = "", function: called } of tool_calls ?? [])
      (calls[index] ??= { id, tool: called?.name ?? "", json: "" }).json += called?.arguments ?? ""
  }
  return { ...reply, calls: calls.map(({ json, ...call }) => ({ ...call, args: JSON.parse(json || "{}") })) }
}
