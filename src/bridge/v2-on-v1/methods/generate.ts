// `session.generate` asks the model about a session without adding to it. OpenCode 1 can only answer inside a
// session, so a throwaway child is prompted, and its request is given the real session's history.
import { selectionOf } from "../../../translate/history.ts"
import { errorToV2, sinceCompaction, textOf } from "../../../translate/history-to-v2.ts"
import type { V1Message } from "../../../translate/messages.ts"
import type { Methods } from "../../../v2/host.ts"
import { step } from "../api.ts"
import type { Bridge } from "../bridge.ts"
import { GENERATING } from "../sessions.ts"

export function generateMethods(bridge: Bridge): Methods {
  const { api, sessions } = bridge
  const histories = new Map<string, V1Message[]>()
  const needed = (): boolean => histories.size > 0

  bridge.on("experimental.chat.messages.transform", needed, (_, output) => {
    const messages = output.messages as V1Message[]
    const history = histories.get(messages[0]?.info.sessionID ?? "")
    if (history) for (const message of [...history, ...messages.splice(0)]) messages.push(message)
  })
  // A long history makes OpenCode 1 compact the child after its answer, which is all that is wanted of it.
  bridge.on("experimental.session.compacting", needed, ({ sessionID }) => {
    if (histories.has(sessionID)) throw new Error("The session is too long to generate from")
  })

  return {
    async "session.generate"({ sessionID, prompt }: { sessionID: string; prompt: string }) {
      const { agent, model } = await sessions.info(sessionID)
      const stored = await api<V1Message[]>("GET", `/session/${step(sessionID)}/message`)
      // During a compaction, its request is the last message.
      if (stored.at(-1)?.parts.some(({ type }) => type === "compaction")) stored.pop()
      const { id } = await api<{ id: string }>("POST", "/session", { body: { parentID: sessionID, title: GENERATING } })
      const route = `/session/${step(id)}`
      sessions.generating.set(id, sessionID)
      histories.set(id, sinceCompaction(stored))
      bridge.refresh()
      try {
        const body = {
          agent,
          model: model && selectionOf("", model).model,
          tools: { "*": false },
          parts: [{ type: "text", text: prompt }],
        }
        const refusal = await api("POST", `${route}/message`, { body }).then(
          () => undefined,
          (error: Error) => error,
        )
        const answer = (await api<V1Message[]>("GET", `${route}/message`)).find(({ info }) => info.role === "assistant")
        if (answer?.info.role !== "assistant" || !answer.info.finish || answer.info.error) {
          throw answer?.info.role === "assistant" && answer.info.error
            ? new Error(errorToV2(answer.info.error).message)
            : (refusal ?? new Error("The model gave no answer"))
        }
        return { text: textOf(answer) }
      } finally {
        histories.delete(id)
        bridge.refresh()
        await api("DELETE", route)
      }
    },
  }
}
