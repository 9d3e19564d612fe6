import { isRecord } from "../../contract/record.ts"
import { RecentMap } from "../../contract/recent.ts"
import type * as V2 from "../../contract/v2.ts"
import { isOnV1 } from "../../portable/generation.ts"

/** The permission that the guard asks for. */
const ACTION = "guard"
const QUESTIONS_KEPT = 1000

interface ToolCall {
  tool: string
  input: unknown
  sessionID: string
  agent: string
  messageID: string
  id: string
}

/** Sees to it that the user is asked before the call runs, or returns false if this OpenCode cannot do that. */
export type Ask = (call: ToolCall, reason: string) => Promise<boolean>

async function askOnV2(ctx: V2.Context): Promise<Ask> {
  // Without this, a rule that allows everything would answer for the user.
  await ctx.permission.hook("evaluate", (event) => {
    if (event.action === ACTION) Object.assign(event, { effect: "ask", message: event.resources[0] })
  })
  return async ({ tool, input, sessionID, agent, messageID, id }, reason) => {
    const source = { type: "tool", messageID, id } as const
    await ctx.permission.assert({
      sessionID,
      agent,
      source,
      action: ACTION,
      resources: [reason],
      metadata: { tool, input },
    })
    return true
  }
}

/** OpenCode 1 can be made to ask only for the shell tool's own permission. */
async function askOnV1(ctx: V2.Context): Promise<Ask> {
  const reasons = new RecentMap<string, string>(QUESTIONS_KEPT)
  await ctx.permission.hook("evaluate", (event) => {
    const message = event.action === "shell" && reasons.get(`${event.source?.messageID} ${event.source?.id}`)
    if (message && event.effect !== "deny") Object.assign(event, { effect: "ask", message })
  })
  return async ({ tool, input, messageID, id }, reason) => {
    if (tool !== "shell" || !isRecord(input)) return false
    reasons.set(`${messageID} ${id}`, reason)
    // A command such as `> file` starts no program, and would need no permission.
    input.command = `:; ${String(input.command)}`
    return true
  }
}

export const prepareToAsk = (ctx: V2.Context): Promise<Ask> => (isOnV1(ctx) ? askOnV1(ctx) : askOnV2(ctx))
