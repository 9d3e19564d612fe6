import { causeOf } from "../contract/reporter.ts"
import type * as V2 from "../contract/v2.ts"

export type Compaction = V2.SessionHooks["compaction"]

export function addToCompaction(event: Compaction, text: string): void {
  if (text) event.messages.push({ role: "user", content: [{ type: "text", text }] } as Compaction["messages"][number])
}

/** Has the summary written from `prompt` alone. If that fails, the prompt joins OpenCode's own and `report` is told. */
export async function replaceCompactionPrompt(
  ctx: V2.Context,
  event: Compaction,
  prompt: string,
  report: (cause: string) => void,
): Promise<void> {
  try {
    // OpenCode 2 rejects a summary of its own request that does not follow its template, so this one is made apart.
    const { text } = await ctx.session.generate({ sessionID: event.sessionID, prompt })
    if (!text.trim()) throw new Error("the model wrote no summary")
    event.result = { summary: text }
  } catch (error) {
    report(`its prompt was added to OpenCode's own instead of replacing it: ${causeOf(error)}`)
    addToCompaction(event, prompt)
  }
}
