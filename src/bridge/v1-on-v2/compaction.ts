import type * as V2 from "../../contract/v2.ts"
import { addToCompaction, replaceCompactionPrompt } from "../../portable/compaction.ts"
import type { Bridge } from "./bridge.ts"
import { requestInput } from "./request-input.ts"

async function customise(
  { ctx, runtime, reporter, sessions }: Bridge,
  event: V2.SessionHooks["compaction"],
): Promise<void> {
  const { sessionID } = event
  const hook = "experimental.session.compacting"
  const { context, prompt } = await runtime.trigger(
    hook,
    { sessionID },
    { context: [] as string[], prompt: undefined as string | undefined },
  )
  if (!prompt) return addToCompaction(event, context.join("\n\n"))
  const memory = sessions.memory(sessionID)
  memory.summarising = true
  await replaceCompactionPrompt(ctx, event, prompt, (cause) => reporter.problem({ subject: hook, cause }))
  memory.summarising = false
}

/** OpenCode 2 goes on after an automatic compaction without asking, so the turn is ended at its next request. */
async function askToContinue(bridge: Bridge, event: V2.SessionHooks["context"]): Promise<void> {
  const { ctx, runtime, sessions } = bridge
  const { sessionID } = event
  const memory = sessions.memory(sessionID)
  if (!memory.compacting) return
  const newest = (await ctx.session.context({ sessionID })).reduce((a, b) => (b.time.created >= a.time.created ? b : a))
  if (newest.type !== "compaction") return
  memory.compacting = false
  if (newest.reason !== "auto") return
  const input = { ...(await requestInput(bridge, event)), overflow: false }
  if ((await runtime.trigger("experimental.compaction.autocontinue", input, { enabled: true })).enabled) return
  memory.stopping = true
  await ctx.session.interrupt({ sessionID })
}

export async function bridgeCompaction(bridge: Bridge): Promise<void> {
  const { ctx, runtime, sessions } = bridge
  await ctx.session.hook("compaction", async (event) => {
    sessions.memory(event.sessionID).compacting = true
    await customise(bridge, event)
  })
  if (runtime.uses("experimental.compaction.autocontinue"))
    await ctx.session.hook("context", (event) => askToContinue(bridge, event))
}
