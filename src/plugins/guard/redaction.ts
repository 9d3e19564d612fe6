import type * as V2 from "../../contract/v2.ts"
import type { Secrets } from "../secrets/index.ts"

/** Hides known secret values in every tool's outcome, and in what reaches the model by another way. */
export async function redactForModel(ctx: V2.Context, secrets: Secrets): Promise<void> {
  await ctx.tool.hook("execute.after", (event) => {
    if (event.status === "completed") return void (event.result = secrets.redact(event.result))
    const own = { message: event.error.message, metadata: event.error.metadata }
    const redacted = secrets.redact(own)
    if (redacted === own) return
    for (const [name, value] of Object.entries(redacted)) Object.defineProperty(event.error, name, { value })
  })

  // Background shells, the user's own commands and attached files are messages, not tool results.
  // The model's own messages stay as they are, since providers sign them.
  const redactMessages = ({ messages }: V2.SessionHooks["context"]): void => {
    secrets.refresh()
    for (const [index, message] of messages.entries())
      if (message.role !== "assistant") messages[index] = secrets.hide(message)
  }
  await ctx.session.hook("context", redactMessages)
  await ctx.session.hook("compaction", redactMessages)
}
