import { RecentMap } from "../../../contract/recent.ts"
import { partID } from "../../../translate/parts.ts"
import type { Bridge } from "../bridge.ts"
import { transform } from "../transform.ts"
import { newMessageID } from "../../../translate/ids.ts"
import { follow } from "./follow.ts"
import { rewriteTexts } from "./text-stream.ts"

const HOOK = "experimental.text.complete"
const STEPS_AT_ONCE = 1000

/** OpenCode 2 has no hook for a finished text, so the model's response is rewritten before it reads it. */
export async function bridgeTextComplete(bridge: Bridge): Promise<void> {
  const { ctx, runtime, reporter } = bridge
  const messages = new RecentMap<string, string>(STEPS_AT_ONCE)
  follow(bridge, ["session.step.started"], ({ data }) => messages.set(data.sessionID, data.assistantMessageID))

  // A WebSocket's frames pass no HTTP hook.
  await transform(bridge, ctx.provider, (editor) => {
    for (const { provider } of editor.list())
      if (provider.settings?.transport === "websocket")
        editor.update(provider.id, ({ settings = {} }) => void (settings.transport = "http"))
  })

  await ctx.session.hook("http.response", (event) => {
    const { response, sessionID, kind, model } = event
    if (kind === "title" || kind === "generate" || !response.ok || !response.body) return
    if (response.headers.get("content-type")?.includes("amazon.eventstream")) {
      for (const { plugin } of runtime.provided(HOOK))
        reporter.problem({ subject: plugin, cause: `${HOOK} cannot read the binary stream of ${model.providerID}` })
      return
    }
    // OpenCode 2 names the message once it has read the start of the answer, which may be the text that is held back.
    messages.set(sessionID, newMessageID())
    let ordinal = 0
    const rewriting = rewriteTexts(async (text) => {
      const messageID = messages.get(sessionID) ?? ""
      const input = { sessionID, messageID, partID: partID(messageID, "text", ordinal++) }
      return String((await runtime.trigger(HOOK, input, { text })).text)
    })
    const body = response.body
      .pipeThrough(new TextDecoderStream())
      .pipeThrough(rewriting)
      .pipeThrough(new TextEncoderStream())
    event.response = new Response(body, response)
  })
}
