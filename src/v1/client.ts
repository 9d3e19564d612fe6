import { createOpencodeClient } from "@opencode-ai/sdk/client"
import { causeOf } from "../contract/reporter.ts"
import type * as V1 from "../contract/v1.ts"
import { eventStream } from "./event-stream.ts"
import { findRoute } from "./route-table.ts"
import type { V1Runtime } from "./runtime.ts"

export interface ClientCall<Body = unknown> {
  /** The plugin that calls. */
  plugin: string
  /** The path's parameters. Most routes have just an `id`. */
  path: { id: string } & Record<string, string>
  query: Record<string, string>
  body: Body
}

/**
 * What answers the client, keyed by its method ("session.get"), or by "GET /path/{id}" for a route that only newer
 * clients have. A route returns the response's data, or throws.
 */
export type Routes = Record<string, (call: ClientCall<never>) => unknown>

export interface ClientOptions {
  plugin: string
  directory: string
  /** Asked on each call, so that routes can load when first needed. */
  routes(): Routes | Promise<Routes>
  runtime: V1Runtime
  /** Told of a call that no route answers. */
  onUnsupported(method: string): void
  onSubscribe?(): void
}

/** Nothing listens here: the client is answered in process. */
export const SERVER_URL = "http://localhost:0"

function failure(status: number, name: string, message: string): Response {
  return Response.json({ name, data: { message } }, { status })
}

async function answer(request: Request, options: ClientOptions): Promise<Response> {
  const url = new URL(request.url)
  const routes = await options.routes()
  const { method, path } = findRoute(request.method, url.pathname, Object.keys(routes))
  const route = routes[method]
  if (!route) {
    options.onUnsupported(method)
    return failure(501, "UnknownError", `plugspan cannot provide client.${method} on this host`)
  }
  try {
    const text = await request.text()
    const query = Object.fromEntries(url.searchParams)
    const data = await route({ plugin: options.plugin, path, query, body: JSON.parse(text || "{}") as never })
    return data === undefined ? new Response(null, { status: 204 }) : Response.json(data)
  } catch (error) {
    const { _tag, name } = (error ?? {}) as { _tag?: string; name?: string }
    const message = `client.${method}: ${causeOf(error)}`
    return /NotFound/.test(`${_tag}${name}`)
      ? failure(404, "NotFoundError", message)
      : failure(400, "UnknownError", message)
  }
}

/** The real SDK client, answered in process. */
export function createClient(options: ClientOptions): V1.Input["client"] {
  const client = createOpencodeClient({
    baseUrl: SERVER_URL,
    directory: options.directory,
    fetch: (input: Request | string, init?: RequestInit) => answer(new Request(input, init), options),
  })
  // The SDK opens event streams with the global fetch, so these two cannot be routes.
  const open = (signal?: AbortSignal | null, wrap = (event: V1.Event): unknown => event): unknown => {
    options.onSubscribe?.()
    return Promise.resolve({ stream: eventStream(options.runtime, wrap, signal) })
  }
  type Subscribing = { signal?: AbortSignal | null } | undefined
  Object.assign(client.event, { subscribe: (call: Subscribing) => open(call?.signal) })
  Object.assign(client.global, {
    event: (call: Subscribing) => open(call?.signal, (payload) => ({ directory: options.directory, payload })),
  })
  return client
}
