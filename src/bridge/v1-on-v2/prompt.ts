import type * as V1 from "../../contract/v1.ts"
import { userInfo, type Selection } from "../../translate/history.ts"
import { rulesetToV2 } from "../../translate/permissions.ts"
import {
  hideSynthetic,
  notesIn,
  promptToV1,
  promptToV2,
  type Prompt,
  type PromptNotes,
} from "../../translate/prompt.ts"
import { defined } from "../../translate/records.ts"
import type { Bridge } from "./bridge.ts"
import { rememberNotes } from "./prompt-notes.ts"
import { storable } from "./tool-results.ts"

/** OpenCode 1 sets these on each message. OpenCode 2 sets them on the session. */
async function applySettings(
  { ctx }: Bridge,
  { sessionID, agent, model, tools = {} }: V1.UserMessage,
  before: Selection,
): Promise<void> {
  if (agent !== before.agent) await ctx.session.switchAgent({ sessionID, agent })
  if (agent !== before.agent || JSON.stringify(model) !== JSON.stringify(before.model)) {
    await ctx.session.switchModel({
      sessionID,
      model: defined({ providerID: model.providerID, id: model.modelID, variant: model.variant }),
    })
  }
  const rules = Object.entries(tools).map(([permission, on]) => ({
    permission,
    pattern: "*",
    action: on ? ("allow" as const) : ("deny" as const),
  }))
  if (rules.length > 0) await ctx.session.update({ sessionID, permissions: rulesetToV2(rules) })
}

/** Lets `chat.message` edit a message, and returns what OpenCode 2 is to store. `current` is the session's selection. */
export async function prepareMessage(
  bridge: Bridge,
  draft: { message: V1.UserMessage; parts: V1.Part[] },
  current: Selection,
): Promise<Required<Prompt> & { notes: PromptNotes }> {
  const {
    sessionID,
    agent,
    id,
    model: { variant, ...model },
  } = draft.message
  const { message, parts } = (await bridge.runtime.trigger(
    "chat.message",
    { sessionID, agent, model, messageID: id, variant },
    draft as never,
  )) as typeof draft
  const { files, agents, ...joined } = promptToV2(parts)
  const { text, layout } = hideSynthetic(joined.text, joined.layout)
  // Some plugins still set the variant where older releases of OpenCode 1 kept it.
  const chosen = defined({
    ...message.model,
    variant: (message as { variant?: string }).variant ?? message.model.variant,
  })
  await applySettings(bridge, { ...message, model: chosen }, current)
  const notes: PromptNotes = { version: 1, parts: layout, ...(message.system && { system: message.system }) }
  await rememberNotes(bridge, notes)
  bridge.sessions.memory(sessionID).lastUser = message
  return { text, files, agents, notes: storable(notes) as never }
}

export async function bridgePrompt(bridge: Bridge): Promise<void> {
  await bridge.ctx.session.hook("prompt", async (event) => {
    // A message that a plugin sent has been through the hook already, with its parts intact.
    if (bridge.sessions.memory(event.sessionID).sending?.has(event.messageID)) return
    const selection = await bridge.sessions.selection(event.sessionID)
    const message = userInfo(event.messageID, event.sessionID, Date.now(), selection)
    const parts = promptToV1(event.prompt, notesIn(event.metadata), message)
    const { notes, text, files, agents } = await prepareMessage(bridge, { message, parts }, selection)
    Object.assign(event.prompt, {
      text,
      files: files.length > 0 ? files : undefined,
      agents: agents.length > 0 ? agents : undefined,
    })
    const isPlain =
      !notes.system && notes.parts.length <= 1 && notes.parts.every((part) => Object.keys(part).length === 1)
    if (!isPlain) event.metadata = { ...event.metadata, plugspan: notes }
  })
}
