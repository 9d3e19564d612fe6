import type * as V2 from "../../../contract/v2.ts"
import { splitOptions } from "../../../translate/packages.ts"
import type { Bridge } from "../bridge.ts"
import { catalogOf } from "./catalog.ts"

/** The options that OpenCode 2 itself sends to every provider. */
const GENERATION = new Set([
  "maxTokens",
  "temperature",
  "topP",
  "topK",
  "frequencyPenalty",
  "presencePenalty",
  "seed",
  "stop",
])

/** The hook that prepares each kind of request. */
const PREPARED_BY = { primary: "context", title: "title", compaction: "compaction", generate: "generate" } as const

/**
 * Sends the options that `chat.params` or an agent gave a request. On OpenCode 1 some packages copy those they do not
 * know into the request's body. OpenCode 2 drops them, so the body is rewritten on its way out.
 */
export async function bridgeRequestOptions(bridge: Bridge): Promise<void> {
  const { ctx, runtime, config } = bridge
  if (!runtime.uses("chat.params") && !Object.values(config?.agent ?? {}).some((agent) => agent?.options)) return
  const waiting = new Map<string, object>()
  let rewriting: Promise<unknown> | undefined

  async function rewrite(event: V2.SessionHooks["http.request"]): Promise<void> {
    const key = `${event.kind} ${event.sessionID}`
    const extra = waiting.get(key)
    if (!extra) return
    waiting.delete(key)
    const { url, method, headers } = event.request
    const body = JSON.stringify({ ...(await event.request.json()), ...extra })
    headers.delete("content-length")
    event.request = new Request(url, { method, headers, body })
  }

  for (const [kind, hook] of Object.entries(PREPARED_BY)) {
    await ctx.session.hook(hook, async (event) => {
      const { options, model, sessionID, result } = event as V2.SessionHooks["title"]
      const own = Object.entries(options).filter(([name]) => !GENERATION.has(name))
      if (own.length === 0 || result) return
      const { npm } = (await catalogOf(bridge).describe(model)).model.api
      const { body } = splitOptions(npm, Object.fromEntries(own))
      if (Object.keys(body).length === 0) return
      waiting.set(`${kind} ${sessionID}`, body)
      // Any HTTP hook makes OpenCode 2 copy every request and response, so this one waits until it is needed.
      await (rewriting ??= ctx.session.hook("http.request", rewrite))
    })
  }
}
