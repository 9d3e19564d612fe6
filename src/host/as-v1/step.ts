// One request to the model, and the assistant message that comes of it.
import type { AgentInfo } from "@opencode/client"
import { sinceCompaction } from "../../translate/history-to-v2.ts"
import { causeOf } from "../../contract/reporter.ts"
import type * as V1 from "../../contract/v1.ts"
import { assistantInfo, errorToV1, stepPart, textPart } from "../../translate/history.ts"
import { newID } from "../../translate/ids.ts"
import type { V1Message } from "../../translate/messages.ts"
import { actionOf, rulesetToV2 } from "../../translate/permissions.ts"
import { toolsInto } from "../../translate/tools.ts"
import { isWhollyDenied } from "../../v2/permission-rules.ts"
import { unlessAborted } from "../activity.ts"
import { type ModelCall, PROVIDER, type Reply } from "../model.ts"
import { Declined } from "../permissions.ts"
import { failureOf } from "../request.ts"
import { tokensOf } from "../world.ts"
import type { V1Host } from "./host.ts"
import { askModel, transformMessages } from "./request.ts"
import { lastUser, type Session } from "./sessions.ts"
import { type Calling, describedTools, fromMcpTool, runTool, type V1Tool } from "./tools.ts"

export type Answer = V1Message & { info: V1.AssistantMessage }

async function say({ runtime, sessions, publish }: V1Host, answer: Answer, said: string): Promise<void> {
  const start = Date.now()
  const opened = textPart("text", 0, "", answer.info, { start })
  const ids = { sessionID: opened.sessionID, messageID: opened.messageID, partID: opened.id }
  sessions.savePart(answer, opened)
  publish("message.part.delta", { ...ids, field: "text", delta: said })
  const { text } = await runtime.trigger("experimental.text.complete", ids, { text: said })
  sessions.savePart(answer, textPart("text", 0, text, answer.info, { start, end: Date.now() }))
}

function refusalOf(error: unknown, signal: AbortSignal): string {
  if (signal.aborted) return "Tool execution aborted"
  if (!(error instanceof Declined)) return causeOf(error)
  const feedback = error.feedback ? ` with the following feedback: ${error.feedback}` : "."
  return `The user rejected permission to use this specific tool call${feedback}`
}

/** Returns whether the turn may go on. */
async function call(
  { id: callID, tool: name, args }: ModelCall,
  tools: V1Tool[],
  answer: Answer,
  base: Omit<Calling, "callID" | "progress">,
): Promise<boolean> {
  const input = structuredClone(args)
  const part = {
    id: newID("prt"),
    sessionID: answer.info.sessionID,
    messageID: answer.info.id,
    type: "tool" as const,
    callID,
    tool: name,
  }
  const save = (state: object): void => base.host.sessions.savePart(answer, { ...part, state } as V1.ToolPart)
  const start = Date.now()
  let running = true
  const progress = (update: object): void =>
    void (running && save({ ...update, status: "running", input, time: { start } }))
  const end = (state: object): void => ((running = false), save({ ...state, input, time: { start, end: Date.now() } }))
  save({ status: "pending", input: {}, raw: "" })
  progress({})

  const tool = tools.find((each) => each.name === name) ?? tools.find((each) => each.name === name.toLowerCase())
  try {
    const result = await unlessAborted(
      base.signal,
      runTool(tool ?? INVALID, tool ? input : unavailable(name, tools), { ...base, callID, progress }),
    )
    end({ ...result, status: "completed" })
    return true
  } catch (error) {
    end({ status: "error", error: refusalOf(error, base.signal) })
    return !(error instanceof Declined) || error.feedback !== undefined
  }
}

/** OpenCode 1 turns a call of an unknown tool into a call of this one. */
const INVALID: V1Tool = {
  name: "invalid",
  description: "",
  parameters: {},
  execute: async ({ error }) => ({
    title: "Invalid Tool",
    output: `The arguments provided to the tool are invalid: ${error}`,
    metadata: {},
  }),
}

function unavailable(tool: string, tools: V1Tool[]): Record<string, string> {
  const names = [...tools, INVALID].map(({ name }) => name).sort()
  return { tool, error: `Model tried to call unavailable tool '${tool}'. Available tools: ${names.join(", ")}.` }
}

/** Stores an assistant message, fills it from `ask`'s reply with the help of `act`, and closes it. */
export async function answerWith(
  { host, session, agent, signal }: { host: V1Host; session: Session; agent: AgentInfo; signal: AbortSignal },
  ask: () => Promise<Reply>,
  act?: (reply: Reply, answer: Answer) => Promise<void>,
): Promise<Answer> {
  const { sessions, world } = host
  const begun = {
    id: newID("msg"),
    agent: agent.id,
    model: { providerID: PROVIDER, id: world.model.id },
    time: { created: Date.now() },
  }
  const info = assistantInfo(begun, lastUser(session).id, { ...world, sessionID: session.info.id } as never)
  const answer: Answer = { info: agent.id === "compaction" ? Object.assign(info, { summary: true }) : info, parts: [] }
  sessions.add(session, answer)
  try {
    const reply = await ask()
    sessions.savePart(answer, stepPart("step-start", info))
    if (reply.text) await say(host, answer, reply.text)
    await act?.(reply, answer)
    signal.throwIfAborted()
    Object.assign(info, {
      finish: reply.calls.length > 0 ? "tool-calls" : "stop",
      tokens: { total: reply.tokens + 2, ...tokensOf(reply.tokens) },
    })
    sessions.savePart(answer, stepPart("step-finish", info))
    return answer
  } catch (error) {
    info.error = errorToV1(failureOf(error, signal))
    throw error
  } finally {
    info.time.completed = Date.now()
    sessions.announce(answer)
  }
}

export async function step(
  host: V1Host,
  session: Session,
  agent: AgentInfo,
  signal: AbortSignal,
): Promise<{ answer: Answer; declined: boolean }> {
  const rules = [...agent.permissions, ...rulesetToV2(session.info.permission ?? [])].map((rule) => ({
    ...rule,
    action: toolsInto.v1.permission(rule.action),
  }))
  const history = sinceCompaction(session.messages)
  let tools: V1Tool[] = []
  let declined = false
  const answer = await answerWith(
    { host, session, agent, signal },
    async () => {
      tools = [...(await describedTools(host)), ...host.mcpTools.map(fromMcpTool)].filter(
        ({ name }) => !isWhollyDenied(rules, toolsInto.v1.permission(actionOf(name))),
      )
      const messages = await transformMessages(host, history)
      return askModel(host, session, { kind: "turn", agent, messages, tools, signal })
    },
    async ({ calls }, message) => {
      const base = { host, session, agent: agent.id, rules, messageID: message.info.id, signal }
      declined = (await Promise.all(calls.map((each) => call(each, tools, message, base)))).includes(false)
    },
  )
  return { answer, declined }
}
