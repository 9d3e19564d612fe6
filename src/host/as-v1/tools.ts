import type { PermissionRule } from "@opencode/client"
import type * as V1 from "../../contract/v1.ts"
import { matchesWildcard } from "../../contract/wildcard.ts"
import { rulesetToV1 } from "../../translate/permissions.ts"
import { v1Details } from "../../translate/result-details.ts"
import { fromMcp } from "../../translate/mcp-content.ts"
import { contentToV1, type V1Result } from "../../translate/results.ts"
import { toolsInto } from "../../translate/tools.ts"
import { argumentSchema } from "../../v1/tool-schema.ts"
import type { OfferedTool } from "../chat.ts"
import type { McpResult, McpTool } from "../mcp.ts"
import type { Need } from "../permissions.ts"
import { builtinTools, issuesIn, parametersOf } from "../tools/index.ts"
import type { Builtin, ToolCall } from "../tools/tool.ts"
import { truncate } from "../tools/truncate.ts"
import type { V1Host } from "./host.ts"
import { delegate } from "./prompt.ts"
import type { Session } from "./sessions.ts"

type Args = Record<string, unknown>

/** One call of a tool. */
export interface Calling {
  host: V1Host
  session: Session
  agent: string
  /** With OpenCode 1's names for actions. */
  rules: PermissionRule[]
  messageID: string
  callID: string
  signal: AbortSignal
  progress(update: { title?: string; metadata?: Args }): void
}

export interface V1Tool extends OfferedTool {
  /** Returns what the after hook gets. */
  execute(args: Args, calling: Calling): Promise<V1Result | McpResult>
}

async function ask(need: Need, { host, session, rules, messageID, callID, signal }: Calling): Promise<void> {
  const effect = host.permissions.effectOf(need, rules)
  if (effect === "deny") {
    const relevant = rulesetToV1(rules.filter((rule) => matchesWildcard(need.action, rule.action)))
    throw new Error(
      `The user has specified a rule which prevents you from using this specific tool call. Here are some of the relevant rules ${JSON.stringify(relevant)}`,
    )
  }
  if (effect === "ask")
    await host.permissions.ask(
      { ...need, sessionID: session.info.id, source: { type: "tool", messageID, id: callID } },
      signal,
    )
}

function toolCallOf(calling: Calling): ToolCall {
  const { host, session, callID, signal } = calling
  const sessionID = session.info.id
  return {
    world: host.world,
    sessionID,
    signal,
    publish: host.publish,
    ask: (need) => ask({ ...need, action: toolsInto.v1.permission(need.action) }, calling),
    delegate: (task) => delegate(host, sessionID, task, signal),
    async prepareShell({ cwd, env }) {
      Object.assign(env, (await host.runtime.trigger("shell.env", { cwd, sessionID, callID }, { env: {} })).env)
    },
  }
}

function fromBuiltin(builtin: Builtin): V1Tool {
  const name = toolsInto.v1.name(builtin.name)
  return {
    name,
    description: builtin.description,
    parameters: parametersOf(builtin, "v1"),
    async execute(args, calling) {
      const issues = issuesIn(args, builtin, "v1").map(({ path, message }) => `${message} at "${path}"`)
      if (issues.length > 0)
        throw new Error(`The ${name} tool was called with invalid arguments: ${issues.join(", ")}.`)
      const { texts, metadata } = await builtin.run(toolsInto.v2.args(name, args) as never, toolCallOf(calling))
      const result = { title: "", output: texts.join("\n"), metadata: { truncated: false, ...metadata } }
      return { ...result, ...v1Details(name, args, result, calling.host.world) }
    },
  }
}

function contextOf(calling: Calling): V1.ToolContext {
  const { host, session, agent, messageID, callID, signal, progress } = calling
  const { directory, worktree } = host.world
  const undeclared = { callID, messages: session.messages, extra: {} }
  return {
    ...undeclared,
    sessionID: session.info.id,
    messageID,
    agent,
    directory,
    worktree,
    abort: signal,
    metadata: progress,
    ask: ({ permission, patterns, always, metadata }) =>
      ask({ action: permission, resources: patterns, save: always, metadata }, calling),
  }
}

/** OpenCode 1 neither checks a plugin tool's arguments nor fills in their defaults. */
async function fromPlugin(name: string, definition: V1.ToolDefinition): Promise<V1Tool> {
  return {
    name,
    description: definition.description,
    parameters: await argumentSchema(definition),
    async execute(args, calling) {
      const returned = await definition.execute(args, contextOf(calling))
      const result = (typeof returned === "string" ? { output: returned } : returned) as Partial<V1Result> | undefined
      if (typeof result?.output !== "string")
        throw new Error(`The tool ${name} must return a string, or an object with one as its output.`)
      const { text, outputPath } = truncate(result.output, "head", calling.host.world)
      const metadata = { ...result.metadata, truncated: Boolean(outputPath), ...(outputPath && { outputPath }) }
      return { ...result, title: result.title ?? "", output: text, metadata }
    },
  }
}

export function fromMcpTool({ server, name: own, description, inputSchema, call }: McpTool): V1Tool {
  const name = `${server}_${own}`
  return {
    name,
    description,
    parameters: inputSchema,
    execute: (args, calling) => ask({ action: name, resources: ["*"], save: ["*"] }, calling).then(() => call(args)),
  }
}

const converted = new WeakMap<V1Host, Promise<V1Tool[]>>()

/** Every tool there is. A plugin's tool replaces a built-in of its name. */
export function allTools(host: V1Host): Promise<V1Tool[]> {
  const convert = async (): Promise<V1Tool[]> => {
    const added = await Promise.all(
      Array.from(host.runtime.tools(), ([name, { definition }]) => fromPlugin(name, definition)),
    )
    const byName = new Map([...builtinTools(host.world).map(fromBuiltin), ...added].map((tool) => [tool.name, tool]))
    return [...byName.values()].sort((a, b) => (a.name < b.name ? -1 : 1))
  }
  return converted.set(host, converted.get(host) ?? convert()).get(host) as Promise<V1Tool[]>
}

/** Every tool, as `tool.definition` hooks describe it. */
export async function describedTools(host: V1Host): Promise<V1Tool[]> {
  const described: V1Tool[] = []
  for (const tool of await allTools(host)) {
    const { name, description, parameters } = tool
    const shown = await host.runtime.trigger(
      "tool.definition",
      { toolID: name },
      { description, parameters, jsonSchema: parameters },
    )
    described.push({
      ...tool,
      description: shown.description,
      parameters: shown.jsonSchema === parameters ? shown.parameters : shown.jsonSchema,
    })
  }
  return described
}

/** OpenCode 1 keeps its own `args`, so only edits in place count, and it skips the after hook when a call fails. */
export async function runTool(tool: V1Tool, args: Args, calling: Calling): Promise<V1Result> {
  const { host, session, callID } = calling
  const input = { tool: tool.name, sessionID: session.info.id, callID }
  const output = await host.runtime.trigger("tool.execute.before", { ...input }, { args })
  if (output.args !== args)
    host.world.reporter.log(
      "warn",
      "plugspan: a hook replaced output.args, which OpenCode 1 ignores. Edit it in place.",
    )
  const result = await tool.execute(args, calling)
  const isMcp = !("output" in result)
  await host.runtime.trigger("tool.execute.after", { ...input, args }, result as V1Result)
  return isMcp ? { title: "", metadata: {}, ...contentToV1(result.content.flatMap(fromMcp)) } : result
}
