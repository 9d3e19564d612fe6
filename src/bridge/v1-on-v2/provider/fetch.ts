import type { Bridge } from "../bridge.ts"
import { follow } from "./follow.ts"

export type Fetch = (url: string, init: RequestInit) => Promise<Response>

/** Provider settings under which a request reaches the HTTP hooks, with a body that a plugin can read. */
export const PLAIN_HTTP = { transport: "http", encoding: "none" }

/** Passes a response on, and calls `done` once its body has ended, failed or been dropped. */
function watched(response: Response, done: (dropped: boolean) => void): Response {
  const reader = response.body?.getReader()
  if (!reader) return (done(false), response)
  const body = new ReadableStream({
    async pull(controller) {
      const chunk = await reader.read().catch((error) => (done(false), Promise.reject(error)))
      if (!chunk.done) return controller.enqueue(chunk.value)
      done(false)
      controller.close()
    },
    cancel: (reason) => (done(true), reader.cancel(reason).catch(() => {})),
  })
  return new Response(body, response)
}

/**
 * Sends a provider's requests through a plugin's `fetch`, while `current` returns one. OpenCode 2 cannot be given a
 * `fetch`, so its own request goes to a data: URL that holds the real address, and the response is then replaced.
 */
export async function routeThroughFetch(
  bridge: Bridge,
  providerID: string,
  current: () => Fetch | undefined,
): Promise<void> {
  const { session } = bridge.ctx
  const detour = `data:,${crypto.randomUUID()}`
  const inFlight = new Map<AbortController, string>()

  await session.hook(
    "http.request",
    async (event) => {
      if (!current()) return
      const { url, method, headers } = event.request
      const body = event.request.body && (await event.request.arrayBuffer())
      event.request = new Request(detour + encodeURIComponent(url), { method, headers, body })
    },
    { providerID },
  )
  await session.hook(
    "http.response",
    async (event) => {
      const { url, method, headers, body } = event.request
      if (!url.startsWith(detour)) return
      const call = new AbortController()
      // Plugins change the body without minding its length.
      const { "content-length": _, ...sent } = Object.fromEntries(headers)
      const init = { method, headers: sent, body: body && (await event.request.text()), signal: call.signal }
      const done = (dropped: boolean): void => void (inFlight.delete(call) && dropped && call.abort())
      inFlight.set(call, event.sessionID)
      try {
        event.response = watched(await (current() ?? fetch)(decodeURIComponent(url.slice(detour.length)), init), done)
      } catch (error) {
        done(false)
        throw error
      }
    },
    { providerID },
  )
  // Until the response begins there is no stream for OpenCode 2 to drop.
  follow(bridge, ["session.execution.interrupted"], ({ data }) => {
    for (const [call, sessionID] of inFlight) if (sessionID === data.sessionID) call.abort()
  })
}
