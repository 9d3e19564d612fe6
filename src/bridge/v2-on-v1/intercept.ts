// OpenCode 1 has no hook on the HTTP request to a model. Every provider, and every sign-in plugin's own `fetch`, ends in
// the global one, so that is wrapped while a plugin needs it. It leaves alone every request without the bridge's header.
import { RecentMap } from "../../contract/recent.ts"

export type Interceptor = (request: Request, send: (request: Request) => Promise<Response>) => Promise<Response>

export const HEADER = "x-plugspan-request"
/** A request may be sent again, so its entry is not dropped at first use. */
const REQUESTS_KEPT = 200

const interceptors = new RecentMap<string, Interceptor>(REQUESTS_KEPT)
const owners = new Set<object>()
let unwrap: (() => void) | undefined

/** A `fetch` that leads the bridge's requests through their interceptor on their way to `original`. */
export function intercepting(original: typeof fetch): typeof fetch {
  async function through(interceptor: Interceptor, request: Request, init?: RequestInit): Promise<Response> {
    // A signature, such as Amazon's, may cover the header.
    if (!request.headers.get("authorization")?.includes(HEADER)) request.headers.delete(HEADER)
    return interceptor(request, async (sent) => {
      const headers = new Headers(sent.headers)
      headers.delete("content-length")
      const body = sent.body && (await sent.clone().arrayBuffer())
      return original(sent.url, { signal: request.signal, ...init, method: sent.method, headers, body })
    })
  }
  return Object.assign((target: RequestInfo | URL, init?: RequestInit) => {
    const headers = init?.headers ?? (target as Request).headers
    const interceptor = headers && interceptors.get(new Headers(headers).get(HEADER) ?? "")
    return interceptor ? through(interceptor, new Request(target, init), init) : original(target, init)
  }, original)
}

function wrapFetch(): () => void {
  const original = globalThis.fetch
  const wrapped = intercepting(original)
  globalThis.fetch = wrapped
  return () => {
    if (globalThis.fetch === wrapped) globalThis.fetch = original
  }
}

/** Gives the header that leads a request through `interceptor`. */
export function intercept(owner: object, interceptor: Interceptor): Record<string, string> {
  const id = crypto.randomUUID()
  unwrap ??= wrapFetch()
  owners.add(owner)
  interceptors.set(id, interceptor)
  return { [HEADER]: id }
}

export function stopIntercepting(owner: object): void {
  if (!owners.delete(owner) || owners.size > 0) return
  unwrap?.()
  unwrap = undefined
  interceptors.clear()
}
