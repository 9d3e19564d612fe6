import type { SessionPromptData } from "@opencode-ai/sdk/v2"
import { notFound } from "../../contract/not-found.ts"
import type * as V1 from "../../contract/v1.ts"
import { userInfo } from "../../translate/history.ts"
import { newID } from "../../translate/ids.ts"
import type { V1Message } from "../../translate/messages.ts"
import { defined } from "../../translate/records.ts"
import { findAgent } from "../agents.ts"
import { expandCommand } from "../commands.ts"
import { PROVIDER } from "../model.ts"
import type { Delegation } from "../tools/tool.ts"
import type { V1Host } from "./host.ts"
import { runSession } from "./loop.ts"
import { textIn } from "./sessions.ts"

export type PromptBody = NonNullable<SessionPromptData["body"]>

/** Stores a user's message as the plugins leave it, and returns the answer. */
export async function prompt(host: V1Host, sessionID: string, body: PromptBody): Promise<V1Message | undefined> {
  const { runtime, sessions, config, world } = host
  const session = sessions.get(sessionID)
  const { messageID, system, tools, variant, model = { providerID: PROVIDER, modelID: world.model.id } } = body
  const agent = findAgent(host.agents, body.agent, config.default_agent).id
  const message = {
    ...userInfo(messageID ?? newID("msg"), sessionID, Date.now(), { agent, model }),
    ...defined({ system, tools }),
  }
  const parts = body.parts.map((part) => ({ id: newID("prt"), ...part, sessionID, messageID: message.id })) as V1.Part[]

  const input = { sessionID, agent: body.agent, model: body.model, messageID, variant }
  await runtime.trigger("chat.message", input, { message, parts } as never)
  const stored = { info: message, parts }
  sessions.add(session, stored)
  sessions.update(sessionID, {
    agent: message.agent,
    model: { providerID: message.model.providerID, id: message.model.modelID },
  })
  if (body.noReply) return stored
  session.unanswered = true
  await runSession(host, session)
  return session.messages.findLast(({ info }) => info.role === "assistant")
}

export async function command(
  host: V1Host,
  sessionID: string,
  name: string,
  args: string,
): Promise<V1Message | undefined> {
  const { template, agent } = host.config.command?.[name] ?? notFound("Command", name)
  const parts = [{ type: "text" as const, text: await expandCommand(template, args, host.world) }]
  await host.runtime.trigger(
    "command.execute.before",
    { command: name, sessionID, arguments: args },
    { parts: parts as never },
  )
  const model = { providerID: PROVIDER, modelID: host.world.model.id }
  const answer = await prompt(host, sessionID, {
    parts,
    model,
    agent: findAgent(host.agents, agent, host.config.default_agent).id,
  })
  host.publish("command.executed", { name, sessionID, arguments: args, messageID: answer?.info.id })
  return answer
}

export async function delegate(
  host: V1Host,
  parentID: string,
  task: Delegation,
  signal: AbortSignal,
): Promise<{ id: string; text: string }> {
  const agent = findAgent(host.agents, task.agent).id
  const id = task.sessionID ?? host.sessions.create({ parentID, title: `${task.description} (@${agent} subagent)` }).id
  signal.addEventListener("abort", () => host.world.activity.interrupt(id))
  return { id, text: textIn(await prompt(host, id, { agent, parts: [{ type: "text", text: task.prompt }] })) }
}
