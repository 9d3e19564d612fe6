import type * as V2 from "../../contract/v2.ts"
import { isOnV1 } from "../../portable/generation.ts"
import type { Secrets } from "../secrets/index.ts"

/** Tools that make no file, or only with text that the model wrote. */
const MAKES_NO_SECRETS = /^(?:read|grep|glob|edit|write|patch|webfetch|websearch|skill|question|todowrite)$/

const LONGEST_TITLE = 60

function firstWordsOf(messages: V2.SessionHooks["title"]["messages"]): string {
  const [text = ""] = messages.flatMap(({ content }) =>
    content.flatMap((part) => (part.type === "text" ? part.text : [])),
  )
  const words = [
    ...text
      .trim()
      .slice(0, 4 * LONGEST_TITLE)
      .replace(/\s+/g, " "),
  ]
  return words.length > LONGEST_TITLE ? `${words.slice(0, LONGEST_TITLE).join("")}…` : words.join("") || "New session"
}

/** Hides known secret values in every tool's outcome, and in what reaches the model by another way. */
export async function redactForModel(ctx: V2.Context, secrets: Secrets): Promise<void> {
  await ctx.shell.hook("create.before", ({ env }) => secrets.learnVariables(env))
  await ctx.tool.hook("execute.after", (event) => {
    if (!MAKES_NO_SECRETS.test(event.tool)) secrets.expectNewFiles()
    if (event.status === "completed") return void (event.result = secrets.redact(event.result))
    const own = { message: event.error.message, metadata: event.error.metadata }
    const redacted = secrets.redact(own)
    if (redacted === own) return
    for (const [name, value] of Object.entries(redacted)) Object.defineProperty(event.error, name, { value })
  })

  // Background shells, the user's own commands and attached files are messages, not tool results.
  // The model's own messages stay as they are, since providers sign them.
  const redactMessages = ({ messages }: Pick<V2.SessionHooks["context"], "messages">): void => {
    secrets.refresh()
    for (const [index, message] of messages.entries())
      if (message.role !== "assistant") messages[index] = secrets.hide(message)
  }
  await ctx.session.hook("context", redactMessages)
  await ctx.session.hook("compaction", redactMessages)
  await ctx.session.hook("generate", redactMessages)
  await ctx.session.hook("title", (request) => {
    const before = [...request.messages]
    redactMessages(request)
    // OpenCode 1 would send the messages as they were, so it is given a title and asks no model.
    if (isOnV1(ctx) && request.messages.some((message, index) => message !== before[index]))
      request.result = firstWordsOf(request.messages)
  })
}
