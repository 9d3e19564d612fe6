import { isRecord } from "../../contract/record.ts"
import type { Bridge } from "./bridge.ts"

/** A call that has not reached its shell by then was blocked on the way. */
const STALE_MS = 5000

export async function bridgeShell({ ctx, runtime }: Bridge): Promise<void> {
  // OpenCode 2 does not say which call a shell is for, so the call is found again by its command.
  let starting: { command: unknown; sessionID: string; callID: string; at: number }[] = []
  await ctx.tool.hook("execute.before", ({ tool, input, sessionID, id }) => {
    if (tool !== "shell" || !isRecord(input)) return
    const at = Date.now()
    starting = starting.filter((call) => at - call.at < STALE_MS)
    starting.push({ command: input.command, sessionID, callID: id, at })
  })
  await ctx.shell.hook("create.before", async (event) => {
    const call = starting.find(({ command }) => command === event.command)
    starting = starting.filter((other) => other !== call)
    const input = { cwd: event.cwd, ...(call && { sessionID: call.sessionID, callID: call.callID }) }
    Object.assign(event.env, (await runtime.trigger("shell.env", input, { env: {} })).env)
  })
}
