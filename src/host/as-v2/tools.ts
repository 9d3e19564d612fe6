import { causeOf } from "../../contract/reporter.ts"
import { actionOf } from "../../translate/permissions.ts"
import { fromMcp } from "../../translate/mcp-content.ts"
import { contentOf, contentToV1 } from "../../translate/results.ts"
import { repairedInput } from "../../v2/input-repair.ts"
import { isWhollyDenied } from "../../v2/permission-rules.ts"
import { runTool, toolError, type ToolResult } from "../../v2/run-tool.ts"
import type { Tool, ToolContext, ToolDefinition } from "../../v2/tool-editor.ts"
import type { Standard } from "../../v2/tool-schema.ts"
import type { McpTool } from "../mcp.ts"
import { Declined, type Question } from "../permissions.ts"
import { issuesIn, parametersOf } from "../tools/index.ts"
import type { Builtin, ToolCall } from "../tools/tool.ts"
import { executeTool } from "./code-mode.ts"
import { rulesOf, type V2Host } from "./host.ts"
import { delegate } from "./loop.ts"
import type { Session } from "./sessions.ts"

export type Assertion = Omit<Question, "id"> & { agent?: string }

/** A call that a rule or an `evaluate` hook denies. */
export class Blocked extends Error {}

/** A rule that denies is final. Otherwise the `evaluate` hooks decide. */
export async function assertPermission(
  host: V2Host,
  { agent, ...need }: Assertion,
  signal: AbortSignal,
): Promise<void> {
  const { sessionID, action, resources, metadata, source } = need
  const effect = host.permissions.effectOf(need, rulesOf(host, host.sessions.get(sessionID), agent))
  const event = {
    sessionID,
    agent,
    action,
    resources,
    metadata,
    source,
    effect,
    message: undefined as string | undefined,
  }
  if (effect !== "deny") await host.runtime.trigger("permission.evaluate", event)
  if (event.effect === "deny") throw new Blocked(event.message ?? `Permission denied: ${action}`)
  if (event.effect === "ask") await host.permissions.ask({ ...need, message: event.message }, signal)
}

function schemaOf(builtin: Builtin): Standard {
  return {
    vendor: "plugspan",
    jsonSchema: { input: () => parametersOf(builtin, "v2") },
    validate(value) {
      const issues = issuesIn(value, builtin, "v2")
      return issues.length > 0 ? { issues } : { value }
    },
  }
}

export function fromBuiltin(builtin: Builtin, host: V2Host): ToolDefinition {
  return {
    name: builtin.name,
    description: builtin.description,
    input: { "~standard": schemaOf(builtin) },
    output: {},
    options: { codemode: false, permission: actionOf(builtin.name) },
    async execute(input, { sessionID, agent, messageID, id, signal }) {
      const call: ToolCall = {
        world: host.world,
        sessionID,
        signal,
        ask: (need) =>
          assertPermission(host, { ...need, sessionID, agent, source: { type: "tool", messageID, id } }, signal),
        prepareShell: (run) => host.runtime.trigger("shell.create.before", run),
        delegate: (task) => delegate(host, sessionID, task, signal),
      }
      const {
        texts,
        output = texts.join("\n"),
        metadata,
      } = await builtin.run(input as never, call).catch((error: unknown) => {
        throw [Blocked, Declined, RangeError].some((kind) => error instanceof kind) ? error : toolError(causeOf(error))
      })
      return { content: texts.map((text) => ({ type: "text", text })), output, metadata }
    },
  }
}

export function fromMcpTool(
  { server, name, description, inputSchema, codemode, call }: McpTool,
  host: V2Host,
): ToolDefinition {
  return {
    name,
    description,
    input: inputSchema,
    output: {},
    options: { namespace: server, codemode },
    async execute(input, { sessionID, agent, messageID, id, signal }) {
      const need = { action: `${server}_${name}`, resources: ["*"], save: ["*"], metadata: { input } }
      await assertPermission(host, { ...need, sessionID, agent, source: { type: "tool", messageID, id } }, signal)
      const result = await call(input)
      const content = result.content.flatMap(fromMcp)
      return { content, output: result.structuredContent ?? contentToV1(content).output }
    },
  }
}

/** Runs a tool between its two hooks. `find` gets the name that the first hook leaves. */
export async function callTool(
  { runtime }: V2Host,
  name: string,
  given: unknown,
  context: ToolContext,
  find: (name: string) => Tool,
): Promise<ToolResult> {
  const { sessionID, agent, messageID, id } = context
  const ids = { sessionID, agent, messageID, id }
  const named = runtime.catalogs.get("tool").get(name)
  const mended = named ? await repairedInput(named, given) : given
  const { tool: wanted, input } = await runtime.trigger("tool.execute.before", { tool: name, ...ids, input: mended })
  const tool = find(wanted)
  const call = { tool: tool.id, ...ids, input }
  let result: ToolResult
  try {
    result = await runTool(tool, input, context)
  } catch (thrown) {
    if (thrown instanceof Declined && !thrown.feedback) throw thrown
    const error = thrown instanceof Error ? thrown : new Error(causeOf(thrown))
    const seen = Object.assign(toolError(error.message), { error })
    const after = await runtime.trigger("tool.execute.after", { ...call, status: "error", error: seen })
    throw after.error === seen && seen.message === error.message ? error : toolError(after.error.message)
  }
  const after = await runtime.trigger("tool.execute.after", { ...call, status: "completed", result })
  return { ...after.result, content: contentOf(after.result) }
}

export function toolsOf(host: V2Host, session: Session): { direct: Tool[]; inCodeMode: Tool[] } {
  const rules = rulesOf(host, session)
  const all = [...host.runtime.catalogs.get("tool").values()]
    .filter(({ id, options }) => !isWhollyDenied(rules, options?.permission ?? id))
    .sort((a, b) => (a.id < b.id ? -1 : 1))
  if (isWhollyDenied(rules, "execute")) return { direct: all, inCodeMode: [] }
  const inCodeMode = all.filter(({ options }) => options?.codemode !== false)
  const execute = executeTool(inCodeMode, (tool, input, context) => callTool(host, tool.id, input, context, () => tool))
  return { direct: [...all.filter((tool) => !inCodeMode.includes(tool)), execute], inCodeMode }
}
