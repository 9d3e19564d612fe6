import { stat } from "node:fs/promises"
import { pathToFileURL } from "node:url"
import type { AgentInfo } from "@opencode/client"
import type { Config, SubtaskPartInput } from "@opencode-ai/sdk/v2"
import { causeOf } from "../../../contract/reporter.ts"
import { resolvePath } from "../../../load/places.ts"
import type { V1Message } from "../../../translate/messages.ts"
import { modelRefToV2 } from "../../../translate/models.ts"
import { defined } from "../../../translate/records.ts"
import type { Bridge } from "../bridge.ts"
import { answerTo, sendMessage, type Delivery, type PromptBody } from "../send.ts"
import { runSubtask } from "./subtask.ts"
import { expandTemplate, mentionsIn, shellIn } from "./template.ts"

export type CommandConfig = NonNullable<Config["command"]>[string]
type Parts = PromptBody["parts"]

export interface Invocation extends Pick<PromptBody, "agent" | "messageID" | "variant"> {
  sessionID: string
  command: string
  arguments: string
  model?: string
  /** What the user attached. */
  parts?: Parts
  delivery?: Delivery
}

async function mentioned({ worktree }: Bridge, name: string, agents: readonly AgentInfo[]): Promise<Parts> {
  const path = resolvePath(worktree, name)
  const found = await stat(path).catch(() => undefined)
  if (!found) return agents.some(({ id }) => id === name) ? [{ type: "agent", name }] : []
  const mime = found.isDirectory() ? "application/x-directory" : "text/plain"
  return [{ type: "file", url: pathToFileURL(path).href, filename: name, mime }]
}

async function messageFor(bridge: Bridge, command: CommandConfig, call: Invocation): Promise<PromptBody> {
  const { data: agents } = await bridge.ctx.agent.list()
  const name = command.agent ?? call.agent
  const agent = agents.find(({ id }) => id === name)
  if (name && !agent) throw new Error(`Agent not found: "${name}"`)
  const modelOf = (ref = modelRefToV2(call.model)): PromptBody["model"] =>
    ref && { providerID: ref.providerID, modelID: ref.id }
  const model = modelOf(modelRefToV2(command.model) ?? (command.agent ? agent?.model : undefined))
  const text = await expandTemplate(
    command.template,
    call.arguments,
    shellIn(bridge.directory, (bridge.config as Config | undefined)?.shell),
  )
  const common = { messageID: call.messageID, variant: call.variant }

  if (command.subtask ?? agent?.mode === "subagent") {
    const worker = name ?? (await bridge.sessions.selection(call.sessionID)).agent
    const subtask = {
      type: "subtask" as const,
      agent: worker,
      description: command.description ?? "",
      command: call.command,
      model,
      prompt: text,
    }
    return defined({ ...common, agent: call.agent, model: modelOf(), parts: [subtask] })
  }
  const attached = call.parts ?? []
  const isAttached = (part: Parts[number]): boolean =>
    attached.some((other) => "url" in part && "url" in other && part.url === other.url)
  const mentions = (await Promise.all(mentionsIn(text).map((each) => mentioned(bridge, each, agents)))).flat()
  const parts: Parts = [{ type: "text", text }, ...mentions.filter((part) => !isAttached(part)), ...attached]
  return defined({ ...common, variant: command.variant ?? call.variant, agent: name, model, parts })
}

/**
 * Runs a command as OpenCode 1 does. It returns once the session has the message, and `answer` settles when the turn
 * ends. A throw in `command.execute.before` reaches the caller, and nothing is sent.
 */
export async function runCommand(
  bridge: Bridge,
  command: CommandConfig,
  call: Invocation,
): Promise<{ answer: Promise<V1Message> }> {
  const { sessionID, command: name, arguments: args } = call
  const message = await messageFor(bridge, command, call)
  // OpenCode 1 sends the list that it made, so only changes in place count.
  await bridge.runtime.trigger(
    "command.execute.before",
    { command: name, sessionID, arguments: args },
    { parts: message.parts as never },
  )
  const parts: Parts = []
  for (const part of message.parts)
    parts.push(part.type === "subtask" ? await runSubtask(bridge, sessionID, part as SubtaskPartInput) : part)
  const sent = await sendMessage(bridge, sessionID, { ...message, parts }, call.delivery)
  const answer = answerTo(bridge, sent.info)
  answer.then(
    ({ info }) => bridge.publish("command.executed", { name, sessionID, arguments: args, messageID: info.id }),
    (error) => bridge.reporter.log("debug", `plugspan: /${name} got no answer: ${causeOf(error)}`),
  )
  return { answer }
}
