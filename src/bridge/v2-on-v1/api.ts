import { causeOf } from "../../contract/reporter.ts"
import type * as V1 from "../../contract/v1.ts"

interface Sent {
  body?: unknown
  query?: object
}
interface Transport {
  request(options: object): Promise<{ data?: unknown; error?: unknown }>
}

/** Calls a route of OpenCode 1's server. Throws its error. */
export type Api = <Data = void>(
  method: "GET" | "POST" | "PATCH" | "DELETE",
  route: string,
  sent?: Sent,
) => Promise<Data>

/** An id as one step of a route. */
export const step = encodeURIComponent

export function apiOf(client: V1.Input["client"]): Api {
  // The client that plugins are given predates many routes, but its transport reaches them all.
  const transport = (client as unknown as { _client: Transport })._client
  return async <Data>(method: string, url: string, sent?: Sent) => {
    const { data, error } = await transport.request({
      method,
      url,
      ...sent,
      headers: { "Content-Type": "application/json" },
    })
    if (error === undefined) return data as Data
    const { name, data: details } = error as { name?: string; data?: unknown }
    throw Object.assign(new Error(causeOf(details ?? error)), name && { name })
  }
}
