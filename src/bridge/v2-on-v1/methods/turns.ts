// The methods of `ctx.session` that set a session to work, wait for it or stop it.
import type { SessionCommandInput, SessionPromptInput, SessionSyntheticInput } from "@opencode/client"
import type * as V1 from "../../../contract/v1.ts"
import { selectionOf } from "../../../translate/history.ts"
import { newMessageID } from "../../../translate/ids.ts"
import { modelRefToV2 } from "../../../translate/models.ts"
import { promptToV1 } from "../../../translate/prompt.ts"
import { defined } from "../../../translate/records.ts"
import type { Methods } from "../../../v2/host.ts"
import { step } from "../api.ts"
import type { Bridge } from "../bridge.ts"
import type { Outgoing } from "../sessions.ts"
import { followActivity } from "./activity.ts"

type Addressed = { sessionID: string }
type Sendable = Pick<SessionSyntheticInput, "sessionID" | "id" | "delivery" | "resume">

function partsOf(prompt: Pick<SessionPromptInput, "text" | "files" | "agents">): Outgoing["parts"] {
  // OpenCode 1 numbers the parts itself.
  const unnumbered = { id: undefined, sessionID: undefined, messageID: undefined }
  return promptToV1(prompt, undefined, { id: "", sessionID: "" }).map((part) => defined({ ...part, ...unnumbered }))
}

export function turnMethods(bridge: Bridge): Methods {
  const { api, sessions, runtime } = bridge
  const { isBusy, idle, wake, admit } = followActivity(bridge)
  const route = (sessionID: string, action: string): string => `/session/${step(sessionID)}/${action}`

  /** OpenCode 1 would fall back to its default agent, where OpenCode 2 keeps the session's. */
  async function speakingAs(
    sessionID: string,
  ): Promise<{ agent?: string; model?: V1.UserMessage["model"]; variant?: string }> {
    const { agent, model } = await sessions.info(sessionID)
    const chosen = { agent, model: model && selectionOf("", model).model, ...sessions.switched.get(sessionID) }
    return { ...chosen, variant: chosen.model?.variant }
  }

  async function send(
    { sessionID, id, delivery, resume }: Sendable,
    type: string,
    payload: object,
    parts: Outgoing["parts"],
  ): Promise<object> {
    const messageID = id ?? newMessageID()
    const post = async (action: string, more: object): Promise<unknown> =>
      api("POST", route(sessionID, action), { body: { ...(await speakingAs(sessionID)), parts, ...more } })
    const sink = sessions.commandSinks.get(sessionID)
    if (resume === false) await post("message", { messageID, noReply: true })
    else if (sink && sessions.commandSinks.delete(sessionID)) await wake(sessionID, async () => sink({ parts }))
    else if (delivery === "queue" && (await isBusy(sessionID))) {
      // Its id must sort after the messages that come meanwhile, so OpenCode 1 chooses it.
      void bridge.background("Sending a queued prompt", () =>
        idle(sessionID).then(() => wake(sessionID, () => post("prompt_async", {}))),
      )
    } else await admit(sessionID, messageID, () => post("prompt_async", { messageID }))
    return { id: messageID, sessionID, time: { created: Date.now() }, type, payload, delivery: delivery ?? "steer" }
  }

  return {
    "session.wait": ({ sessionID }: Addressed) => sessions.info(sessionID).then(() => idle(sessionID)),
    "session.prompt": ({ text, files, agents, ...input }: SessionPromptInput) =>
      send(input, "user", { text }, partsOf({ text, files, agents })),
    "session.synthetic": ({ text, ...input }: SessionSyntheticInput) =>
      send(input, "synthetic", { text }, [{ type: "text", text, synthetic: true }]),
    async "session.interrupt"({ sessionID }: Addressed) {
      await sessions.info(sessionID)
      const interrupted = await isBusy(sessionID)
      // OpenCode 1 answers once the turn has stopped, and the caller may be part of that turn.
      if (interrupted) void bridge.background("Interrupting a session", () => api("POST", route(sessionID, "abort")))
      return { interrupted }
    },
    async "session.command"({ sessionID, name, text, files, delivery }: SessionCommandInput) {
      const own = runtime.catalogs.get("command").get(name)
      if (own)
        return own.execute({ sessionID, prompt: { text, ...(files && { files }) }, delivery: delivery ?? "steer" })
      if (!(await api<{ name: string }[]>("GET", "/command")).some((command) => command.name === name))
        throw new Error(`Command not found: ${name}`)
      const { agent } = await speakingAs(sessionID)
      const body = {
        agent,
        command: name,
        arguments: text,
        parts: partsOf({ text, files }).filter(({ type }) => type === "file"),
      }
      void bridge.background(`/${name}`, () =>
        wake(sessionID, () => api("POST", route(sessionID, "command"), { body })),
      )
    },
    async "session.compact"({ sessionID, delivery = "steer" }: Addressed & { delivery?: string }) {
      const { model } = await speakingAs(sessionID)
      const configured = modelRefToV2(bridge.config.model)
      const body = {
        providerID: model?.providerID ?? configured?.providerID,
        modelID: model?.modelID ?? configured?.id,
      }
      void bridge.background("Compacting a session", () =>
        wake(sessionID, () => api("POST", route(sessionID, "summarize"), { body })),
      )
      return { id: newMessageID(), sessionID, time: { created: Date.now() }, type: "compaction", payload: {}, delivery }
    },
  }
}
