import { once } from "node:events"
import http from "node:http"
import type { AddressInfo } from "node:net"
import { json } from "node:stream/consumers"
import { causeOf } from "../../contract/reporter.ts"
import { type ChatBody, readRequest } from "../../host/chat.ts"
import type { Reply, ScriptedModel } from "../../host/model.ts"

export interface ModelServer {
  origin: string
  close(): void
}

function fail(response: http.ServerResponse, status: number, message: string): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ error: { message } }))
}

function stream(response: http.ServerResponse, model: string, { text, calls, tokens }: Reply): void {
  const send = (delta: object, finish_reason: string | null, usage?: object): void => {
    const choices = [{ index: 0, delta, finish_reason }]
    response.write(
      `data: ${JSON.stringify({ id: "scripted", object: "chat.completion.chunk", created: 0, model, choices, usage })}\n\n`,
    )
  }
  response.writeHead(200, { "content-type": "text/event-stream" })
  if (text) send({ role: "assistant", content: text }, null)
  for (const [index, { id, tool, args }] of calls.entries()) {
    const call = { index, id, type: "function", function: { name: tool, arguments: JSON.stringify(args) } }
    send({ role: "assistant", tool_calls: [call] }, null)
  }
  send({}, calls.length > 0 ? "tool_calls" : "stop", {
    prompt_tokens: tokens,
    completion_tokens: 2,
    total_tokens: tokens + 2,
  })
  response.end("data: [DONE]\n\n")
}

async function respond(
  model: ScriptedModel,
  request: http.IncomingMessage,
  response: http.ServerResponse,
): Promise<void> {
  const route = request.url ?? ""
  if (!route.startsWith("/") || route.startsWith("/registry/")) return fail(response, 403, "this host is offline")
  if (!route.includes("/chat/completions")) return void response.end("scripted page")
  const body = (await json(request)) as ChatBody
  const reply = await model.answer(readRequest(body, request.headers as Record<string, string>))
  if (reply.error) fail(response, reply.error.status, reply.error.message)
  else stream(response, body.model, reply)
}

/** Serves the model in OpenAI's format. As a proxy, and as the npm registry under `/registry/`, it refuses everything. */
export async function serveModel(model: ScriptedModel): Promise<ModelServer> {
  const server = http
    .createServer((request, response) => {
      respond(model, request, response).catch((error: unknown) => fail(response, 400, causeOf(error)))
    })
    .on("connect", (_, socket) => socket.on("error", () => socket.destroy()).end("HTTP/1.1 403 Forbidden\r\n\r\n"))
  await once(server.listen(0, "127.0.0.1"), "listening")
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  }
}
