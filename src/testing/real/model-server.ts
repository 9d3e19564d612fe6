import { once } from "node:events"
import http from "node:http"
import type { AddressInfo } from "node:net"
import { json } from "node:stream/consumers"
import { causeOf } from "../../contract/reporter.ts"
import { type ChatBody, readRequest } from "../../host/chat.ts"
import type { ScriptedModel } from "../../host/model.ts"
import { encodeReply, failure, type Wire } from "../../host/stream.ts"

export interface ModelServer {
  origin: string
  close(): void
}

async function respond(model: ScriptedModel, request: http.IncomingMessage): Promise<Wire> {
  const route = request.url ?? ""
  if (!route.startsWith("/") || route.startsWith("/registry/")) return failure(403, "this host is offline")
  if (!route.includes("/chat/completions")) return { status: 200, headers: {}, body: "scripted page" }
  const body = (await json(request)) as ChatBody
  return encodeReply(await model.answer(readRequest(body, request.headers as Record<string, string>)), body.model)
}

/** Serves the model in OpenAI's format. As a proxy, and as the npm registry under `/registry/`, it refuses everything. */
export async function serveModel(model: ScriptedModel): Promise<ModelServer> {
  const server = http
    .createServer((request, response) => {
      void respond(model, request)
        .catch((error: unknown) => failure(400, causeOf(error)))
        .then(({ status, headers, body }) => response.writeHead(status, headers).end(body))
    })
    .on("connect", (_, socket) => socket.on("error", () => socket.destroy()).end("HTTP/1.1 403 Forbidden\r\n\r\n"))
  await once(server.listen(0, "127.0.0.1"), "listening")
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  }
}
