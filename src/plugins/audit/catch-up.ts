import { RecentMap } from "../../contract/recent.ts"
import type * as V2 from "../../contract/v2.ts"
import { settlesWithin } from "../../platform/deadline.ts"
import { isOnV1 } from "../../portable/generation.ts"
import type { Entry } from "./format.ts"

const REMEMBERED = 1000
const LONGEST_WAIT_MS = 2000

/**
 * A call that another plugin refused is known only from its event, which OpenCode 2 may deliver after it has asked the
 * model again. This holds that request until the call is logged. Tell the function that it returns of each entry.
 */
export async function holdRequestsForLog(ctx: V2.Context): Promise<(entry: Entry) => void> {
  const logged = new RecentMap<string, true>(REMEMBERED)
  const waiting = new Map<string, () => void>()
  // The calls before a session's first request here belong to an earlier process.
  const asked = new RecentMap<string, true>(REMEMBERED)

  function settle(key: string): void {
    logged.set(key, true)
    waiting.get(key)?.()
    waiting.delete(key)
  }

  if (!isOnV1(ctx))
    await ctx.session.hook("context", async ({ sessionID, messages }) => {
      if (!asked.has(sessionID)) return void asked.set(sessionID, true)
      const missing = messages
        .slice(messages.findLastIndex(({ role }) => role === "assistant") + 1)
        .flatMap(({ content }) =>
          content.flatMap((part) =>
            part.type === "tool-result" && part.result.type === "error" ? `${sessionID} ${part.id}` : [],
          ),
        )
        .filter((key) => !logged.has(key))
      if (missing.length === 0) return
      const written = missing.map((key) => new Promise<void>((resolve) => waiting.set(key, resolve)))
      await settlesWithin(LONGEST_WAIT_MS, Promise.all(written))
      // A result that another plugin made up is never logged, and must not be waited for twice.
      for (const key of missing) settle(key)
    })

  return ({ session, call }) => settle(`${session} ${call}`)
}
