// One request to the model, and the assistant message that comes of it.
import type { SessionMessageAssistant, SessionMessageAssistantTool, SessionStructuredError } from "@opencode/client"
import { causeOf } from "../../contract/reporter.ts"
import { newID } from "../../translate/ids.ts"
import { contentToV1 } from "../../translate/results.ts"
import { toolError, type ToolResult } from "../../v2/run-tool.ts"
import type { Tool } from "../../v2/tool-editor.ts"
import { unlessAborted } from "../activity.ts"
import type { ModelCall } from "../model.ts"
import { Declined } from "../permissions.ts"
import { failureOf } from "../request.ts"
import { truncate } from "../tools/truncate.ts"
import { tokensOf } from "../world.ts"
import { agentOf, type V2Host } from "./host.ts"
import { askModel, draftRequest, modelOf } from "./request.ts"
import type { Session } from "./sessions.ts"
import { Blocked, callTool } from "./tools.ts"

interface Step {
  host: V2Host
  session: Session
  message: SessionMessageAssistant
  signal: AbortSignal
  send(type: string, data?: object): void
}

function toolFailure(error: unknown, signal: AbortSignal): SessionStructuredError {
  if (signal.aborted) return { type: "aborted", message: "Tool execution interrupted" }
  const message = causeOf(error)
  if (error instanceof Blocked || error instanceof Declined) return { type: "permission.rejected", message }
  return {
    type: (error as { _tag?: string } | undefined)?._tag === "Tool.Error" ? "tool.execution" : "unknown",
    message,
  }
}

/** A result that does not say whether it was cut is cut here. */
function bounded({ content, metadata }: ToolResult, { world }: V2Host): Pick<ToolResult, "content" | "metadata"> {
  if (metadata?.truncated !== undefined) return { content, metadata }
  const { text, outputPath } = truncate(contentToV1(content).output, "head", world)
  if (!outputPath) return { content, metadata: { ...metadata, truncated: false } }
  return {
    content: [{ type: "text", text }, ...content.filter(({ type }) => type !== "text")],
    metadata: { ...metadata, truncated: true, outputPath },
  }
}

/** Returns the refusal that ends the turn, if there is one. */
async function call(
  { id, tool: name, args: input }: ModelCall,
  tools: Map<string, Tool>,
  { host, session, message, signal, send }: Step,
): Promise<Declined | undefined> {
  const item: SessionMessageAssistantTool = {
    type: "tool",
    id,
    name,
    executed: false,
    state: { status: "running", input: input as never, metadata: {} },
    time: { created: Date.now(), ran: Date.now() },
  }
  message.content.push(item)
  send("session.tool.input.started", { id, name })
  send("session.tool.input.ended", { id, text: JSON.stringify(input) })
  send("session.tool.called", { id, input, executed: false })

  const end = (status: string, event: string, outcome: object): void => {
    Object.assign(item, { state: { status, input, ...outcome } }).time.completed = Date.now()
    send(event, { id, ...outcome, executed: false })
  }
  const find = (wanted: string): Tool => {
    const tool = tools.get(wanted)
    if (!tool)
      throw toolError(
        `No tool named "${wanted}" is currently available. Please use a tool from the available tool list.`,
      )
    return tool
  }
  const progress = async (metadata: object): Promise<void> => send("session.tool.progress", { id, metadata })
  const context = { sessionID: session.info.id, agent: message.agent, messageID: message.id, id, signal, progress }
  try {
    end(
      "completed",
      "session.tool.success",
      bounded(await unlessAborted(signal, callTool(host, name, structuredClone(input), context, find)), host),
    )
  } catch (error) {
    end("error", "session.tool.failed", { error: toolFailure(error, signal) })
    if (error instanceof Declined && !error.feedback) return error
  }
  return undefined
}

export function countUsage(host: V2Host, { info }: Session, input: number): void {
  info.tokens = tokensOf(info.tokens.input + input, info.tokens.output + 2)
  host.publish("session.usage.updated", { sessionID: info.id, cost: 0, tokens: info.tokens })
}

export async function step(host: V2Host, session: Session, signal: AbortSignal): Promise<SessionMessageAssistant> {
  const { draft, tools } = await draftRequest(host, session, "session.context")
  const begun = { agent: agentOf(host, session).id, model: modelOf(host) }
  const message: SessionMessageAssistant = {
    id: newID("msg"),
    type: "assistant",
    ...begun,
    content: [],
    time: { created: Date.now() },
  }
  const send: Step["send"] = (type, data) =>
    host.publish(type, { sessionID: session.info.id, assistantMessageID: message.id, ...data })
  session.messages.push(message)
  send("session.step.started", { ...begun, started: message.time.created })
  try {
    const { text, calls, tokens } = await askModel(host, session, "primary", draft, signal)
    if (text) {
      message.content.push({ type: "text", text })
      send("session.text.started", { ordinal: 0 })
      send("session.text.delta", { ordinal: 0, delta: text })
      send("session.text.ended", { ordinal: 0, text })
    }
    const calling = calls.map((each) => call(each, tools, { host, session, message, signal, send }))
    send("session.step.streamed")
    const declined = (await Promise.all(calling)).find(Boolean)
    if (declined) throw declined
    signal.throwIfAborted()
    const outcome = { finish: calls.length > 0 ? "tool-calls" : "stop", cost: 0, tokens: tokensOf(tokens) }
    Object.assign(message, outcome).time.completed = Date.now()
    send("session.step.ended", outcome)
    countUsage(host, session, tokens)
    return message
  } catch (error) {
    const failure =
      error instanceof Declined ? { type: "aborted", message: "Step interrupted" } : failureOf(error, signal)
    Object.assign(message, { finish: "error", error: failure }).time.completed = Date.now()
    send("session.step.failed", { error: failure })
    throw error
  }
}
