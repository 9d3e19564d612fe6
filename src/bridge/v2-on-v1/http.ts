// `model.request`, `http.request` and `http.response`.
import type { Bridge } from "./bridge.ts"
import { intercept, type Interceptor } from "./intercept.ts"
import { editTools, type ToolEdits } from "./request-tools.ts"
import type { Requests } from "./request.ts"

interface Changes {
  about: object
  baseURL?: { from: string; to: string }
  edits?: ToolEdits
}

const [MODEL, REQUEST, RESPONSE] = ["session.model.request", "session.http.request", "session.http.response"]

async function changed(request: Request, { baseURL, edits }: Changes): Promise<Request> {
  if (!baseURL && !edits?.size) return request
  const bare = (url: string): string => url.replace(/\/+$/, "")
  if (baseURL && !(baseURL.from && request.url.startsWith(bare(baseURL.from)))) {
    throw new Error(
      `A plugin sends this request to ${baseURL.to}, but OpenCode 1 does not say which part of ${request.url} is the base`,
    )
  }
  const url = baseURL ? bare(baseURL.to) + request.url.slice(bare(baseURL.from).length) : request.url
  const body = await request.json()
  if (edits) editTools([body.tools, body.toolConfig, body.request?.tools], edits)
  return new Request(url, { method: request.method, headers: request.headers, body: JSON.stringify(body) })
}

export function bridgeHttp(bridge: Bridge, requests: Requests): void {
  const { runtime, sessions } = bridge
  const onTheWire = bridge.uses(REQUEST, RESPONSE)

  const interceptor =
    (changes: Changes): Interceptor =>
    async (original, send) => {
      const { request } = await runtime.trigger(REQUEST, {
        ...changes.about,
        request: await changed(original, changes),
      })
      return (await runtime.trigger(RESPONSE, { ...changes.about, request, response: await send(request) })).response
    }

  bridge.on("chat.headers", bridge.uses(MODEL, REQUEST, RESPONSE, "session.context"), async (input, output) => {
    const { sessionID, agent, model, message } = input
    const kind = requests.kindOf(sessionID, agent)
    const variant = kind === "title" ? undefined : (message.model as { variant?: string }).variant
    const ref = { providerID: model.providerID, id: model.id, ...(variant && { variant }) }
    const about = { sessionID: sessions.generating.get(sessionID) ?? sessionID, agent, model: ref, kind }
    const from: string = input.provider.options?.baseURL ?? model.api.url

    const { baseURL = from, headers } = await runtime.trigger(MODEL, {
      ...about,
      baseURL: from || undefined,
      headers: output.headers,
    })
    output.headers = headers
    const changes = {
      about,
      baseURL: baseURL === from ? undefined : { from, to: baseURL },
      edits: requests.drafted(sessionID, kind)?.tools?.changes().edits,
    }
    if (onTheWire() || changes.baseURL || changes.edits?.size)
      Object.assign(headers, intercept(bridge, interceptor(changes)))
  })
}
