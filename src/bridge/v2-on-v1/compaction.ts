// `compaction`. OpenCode 1 asks for the prompt, then shows the messages, and only then reads the prompt.
import { selectionOf } from "../../translate/history.ts"
import { modelOf, textOf } from "../../translate/history-to-v2.ts"
import type { V1Message } from "../../translate/messages.ts"
import type { Bridge } from "./bridge.ts"
import { MessageView } from "./messages.ts"
import { ToolView } from "./request-tools.ts"
import type { Requests } from "./request.ts"

const HOOK = "session.compaction"

export function bridgeCompaction(bridge: Bridge, { compacting, draft }: Requests): void {
  const { runtime, sessions, names } = bridge
  const summaries = new Map<string, string>()
  const needed = bridge.uses(HOOK, "session.context", "session.generate")

  bridge.on("experimental.session.compacting", needed, ({ sessionID }, output) => compacting.set(sessionID, output))

  bridge.on("experimental.chat.messages.transform", needed, async (_, output) => {
    const stored = output.messages as V1Message[]
    // A compaction that keeps every message has none to show.
    const sessionID = stored[0]?.info.sessionID ?? compacting.keys().next().value ?? ""
    const asking = compacting.get(sessionID)
    if (!asking) return
    compacting.delete(sessionID)
    summaries.delete(sessionID)
    if (!runtime.hooks.has(HOOK)) return

    const { agent = "build", model = { providerID: "", id: "" }, time } = await sessions.info(sessionID)
    const user = { sessionID, time, ...selectionOf(agent, model) }
    const known = new Set(stored.map(({ info }) => info.id))
    const messages = new MessageView(stored, names)
    const about = { sessionID, agent, model: modelOf(user.model) }
    const { result } = await draft(sessionID, "compaction", {
      hook: HOOK,
      about,
      messages,
      tools: new ToolView([], names),
    })
    messages.writeBack(user)

    const summary = (result as { summary?: string } | undefined)?.summary
    if (summary !== undefined) {
      // The request cannot be skipped, so it is made as small as can be and its answer is replaced.
      summaries.set(sessionID, summary)
      asking.prompt = "The summary is already written. Answer with the one word: done."
      stored.length = 0
    } else if (asking.prompt === undefined) {
      // Left among the messages, instructions would read as part of the conversation to be summarised.
      const added = stored.splice(stored.findLastIndex(({ info }) => known.has(info.id)) + 1)
      asking.context.push(...added.map(textOf))
    }
  })

  bridge.on("experimental.text.complete", bridge.uses(HOOK), ({ sessionID }, output) => {
    const summary = summaries.get(sessionID)
    if (summary === undefined || sessions.speaker(sessionID).agent !== "compaction") return
    summaries.delete(sessionID)
    output.text = summary
  })
}
