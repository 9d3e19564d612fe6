// `model.request`, `http.request` and `http.response`.
import { type Aliases, renameTools, withOwnNames } from "./aliases.ts"
import type { Bridge } from "./bridge.ts"
import { intercept, type Interceptor } from "./intercept.ts"
import { editTools, type ToolEdits } from "./request-tools.ts"
import type { Requests } from "./request.ts"

interface Changes {
  about: object
  baseURL?: { from: string; to: string }
  edits?: ToolEdits
  aliases: Aliases
}

const [MODEL, REQUEST, RESPONSE] = ["session.model.request", "session.http.request", "session.http.response"]
/** Amazon Bedrock answers in binary frames, in which no name can change. */
const BINARY_ANSWER = /\/(converse-stream|invoke-with-response-stream)$/

const changesRequest = ({ baseURL, edits, aliases }: Changes): boolean =>
  Boolean(baseURL || edits?.size || aliases.size)

async function changed(request: Request, changes: Changes): Promise<Request> {
  if (!changesRequest(changes)) return request
  const { baseURL, edits, aliases } = changes
  const bare = (url: string): string => url.replace(/\/+$/, "")
  if (baseURL && !(baseURL.from && request.url.startsWith(bare(baseURL.from)))) {
    throw new Error(
      `A plugin sends this request to ${baseURL.to}, but OpenCode 1 does not say which part of ${request.url} is the base`,
    )
  }
  const url = baseURL ? bare(baseURL.to) + request.url.slice(bare(baseURL.from).length) : request.url
  const body = await request.json()
  if (edits) editTools([body.tools, body.toolConfig, body.request?.tools], edits)
  if (aliases.size > 0) renameTools(body, aliases)
  return new Request(url, { method: request.method, headers: request.headers, body: JSON.stringify(body) })
}

export function bridgeHttp(bridge: Bridge, requests: Requests): void {
  const { runtime, sessions, names } = bridge
  const onTheWire = bridge.uses(REQUEST, RESPONSE)

  const interceptor =
    (changes: Changes): Interceptor =>
    async (original, send) => {
      const { about } = changes
      const aliases: Aliases = BINARY_ANSWER.test(original.url) ? new Map() : changes.aliases
      const { request } = await runtime.trigger(REQUEST, {
        ...about,
        request: await changed(original, { ...changes, aliases }),
      })
      const { response } = await runtime.trigger(RESPONSE, { ...about, request, response: await send(request) })
      return aliases.size > 0 ? withOwnNames(response, aliases) : response
    }

  const hooked = bridge.uses(MODEL, REQUEST, RESPONSE, "session.context")
  const needed = (): boolean => hooked() || names.late.size > 0
  bridge.on("chat.headers", needed, async (input, output) => {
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
    const { edits, renamed = [] } = requests.drafted(sessionID, kind)?.tools?.changes() ?? {}
    const late = Array.from(names.late, ([spare, id]) => [spare, names.shown(id)] as const)
    const changes = {
      about,
      baseURL: baseURL === from ? undefined : { from, to: baseURL },
      edits,
      aliases: new Map([...late, ...renamed]),
    }
    if (onTheWire() || changesRequest(changes)) Object.assign(headers, intercept(bridge, interceptor(changes)))
  })
}
