import type { SessionPromptInput } from "@opencode/client"
import type { SessionPromptData } from "@opencode-ai/sdk/v2"
import type * as V1 from "../../contract/v1.ts"
import { assistantInfo, selectionOf, userInfo, type Selection } from "../../translate/history.ts"
import type { V1Message } from "../../translate/messages.ts"
import { newMessageID } from "../../translate/ids.ts"
import { partID } from "../../translate/parts.ts"
import { defined } from "../../translate/records.ts"
import type { Bridge } from "./bridge.ts"
import { prepareMessage } from "./prompt.ts"
import { isBusy } from "./sessions.ts"

export type PromptBody = NonNullable<SessionPromptData["body"]>
/** What the user can give a prompt on OpenCode 2 only. */
export type Delivery = Pick<SessionPromptInput, "delivery" | "skills">

const MAX_WAITING = 200

async function requested({ ctx }: Bridge, body: PromptBody, current: Selection): Promise<Selection> {
  const agents = body.agent && body.agent !== current.agent ? (await ctx.agent.list()).data : undefined
  const agent = agents?.find(({ id }) => id === body.agent) ?? agents?.find(({ name }) => name === body.agent)
  if (agents && !agent)
    throw new Error(`Agent not found: "${body.agent}". Available agents: ${agents.map(({ id }) => id).join(", ")}`)
  const implied = agent?.model ? selectionOf(agent.id, agent.model).model : current.model
  const { providerID, modelID } = body.model ?? implied
  const sameModel = providerID === implied.providerID && modelID === implied.modelID
  return {
    agent: agent?.id ?? current.agent,
    model: defined({ providerID, modelID, variant: body.variant ?? (sameModel ? implied.variant : undefined) }),
  }
}

/** Sends a message as OpenCode 1's client does, and returns once OpenCode 2 has taken it. */
export async function sendMessage(
  bridge: Bridge,
  sessionID: string,
  body: PromptBody,
  delivery: Delivery = {},
): Promise<{ info: V1.UserMessage; parts: V1.Part[] }> {
  const { ctx, sessions } = bridge
  if (body.format && body.format.type !== "text") throw new Error("OpenCode 2 has no structured output for a prompt")
  const current = await sessions.selection(sessionID)
  const id = body.messageID ?? newMessageID()
  const message = {
    ...userInfo(id, sessionID, Date.now(), await requested(bridge, body, current)),
    ...defined({ system: body.system, tools: body.tools }),
  }
  const parts = body.parts.map((part, index) => ({
    id: partID(id, part.type, index),
    ...part,
    sessionID,
    messageID: id,
  })) as V1.Part[]
  const draft = { message, parts }
  const { notes, text, files, agents } = await prepareMessage(bridge, draft, current)

  const memory = sessions.memory(sessionID)
  const textOnly = files.length + agents.length === 0 && notes.parts.length > 0
  const isNotice = textOnly && notes.parts.every(({ ignored }) => ignored)
  const isHidden = textOnly && !notes.system && notes.parts.every(({ synthetic, ignored }) => synthetic && !ignored)
  const input = { sessionID, id, text, metadata: { plugspan: notes as never }, resume: !body.noReply }
  async function admit(): Promise<void> {
    const sending = (memory.sending ??= new Set()).add(id)
    const attachments = { ...(files.length > 0 && { files }), ...(agents.length > 0 && { agents }) }
    const admitted = isHidden
      ? ctx.session.synthetic(input)
      : ctx.session.prompt({ ...input, ...attachments, ...defined(delivery) })
    const { type, payload, time } = await admitted.finally(() => sending.delete(id))
    if (body.noReply)
      memory.waiting = [...(memory.waiting ?? []), { id, type, time, ...payload } as never].slice(-MAX_WAITING)
  }

  // Sent during a turn, text that is only for the user would make the model answer once more.
  if (isNotice && body.noReply && isBusy(await ctx.session.get({ sessionID }))) {
    ctx.session
      .wait({ sessionID })
      .then(admit)
      .catch(() => bridge.reporter.log("warn", `plugspan: a notice for ${sessionID} was not shown: ${text}`))
  } else await admit()
  return { info: draft.message, parts: draft.parts }
}

/** Waits for the turn to end, and returns the model's last answer to a message that was sent. */
export async function answerTo({ ctx, sessions }: Bridge, sent: V1.UserMessage): Promise<V1Message> {
  const { id, sessionID, agent, model } = sent
  await ctx.session.wait({ sessionID })
  const history = await sessions.history(sessionID)
  const answer = history
    .slice(history.findIndex(({ info }) => info.id === id) + 1)
    .findLast(({ info }) => info.role === "assistant")
  if (answer) return answer
  const ending = (await ctx.session.context({ sessionID })).findLast((message) => message.type === "idle")
  // OpenCode 1 has an answer with an error even if the model was never asked.
  const error = ending?.error ?? { type: "aborted", message: "The turn ended before the model answered" }
  const time = { created: sent.time.created, completed: Date.now() }
  const failed = { id: newMessageID(), agent, model: { ...model, id: model.modelID }, error, time }
  return { info: assistantInfo(failed, id, sessions.context(sessionID)), parts: [] }
}
