// Just enough of the Model Context Protocol to list and call the tools of a local server.
import { spawn } from "node:child_process"
import path from "node:path"
import { createInterface } from "node:readline"
import { START_DEADLINE_MS } from "../contract/plugins.ts"
import { causeOf } from "../contract/reporter.ts"
import { settlesWithin } from "../platform/deadline.ts"
import { mcpToV2, type V1Mcp, type V2Mcp } from "../translate/config.ts"
import { fromMcp, type McpItem } from "../translate/mcp-content.ts"
import { contentToV1 } from "../translate/results.ts"
import type { Config } from "./agents.ts"
import type { World } from "./world.ts"

export interface McpResult {
  content: McpItem[]
  structuredContent?: unknown
}

export interface McpTool {
  /** The server's name and the tool's own, both fit for a tool's name. */
  server: string
  name: string
  description: string
  inputSchema: Record<string, unknown>
  codemode: boolean
  call(args: unknown): Promise<McpResult>
}

type Ask = <Result>(method: string, params?: object) => Promise<Result>

const PROTOCOL = "2025-06-18"
export const fitName = (name: string): string => name.replace(/[^\w-]/g, "_")

function open(
  { command: [program = "", ...args], cwd = ".", environment }: V2Mcp & { type: "local" },
  world: World,
): { ask: Ask; tell(message: object): void } {
  const child = spawn(program, args, {
    cwd: path.resolve(world.directory, cwd),
    env: { ...world.env, ...environment },
    stdio: ["pipe", "pipe", "ignore"],
  })
  world.activity.onClose(() => child.kill())
  const waiting = new Map<unknown, (answer: { result?: never; error?: Error }) => void>()
  const ended = new Promise<{ result?: never; error: Error }>((resolve) => {
    child
      .on("error", (error) => resolve({ error }))
      .on("close", () => resolve({ error: new Error("the server ended") }))
    child.stdin.on("error", (error) => resolve({ error }))
  })
  createInterface(child.stdout).on("line", (line) => {
    try {
      const message = JSON.parse(line)
      if (!message.method) waiting.get(message.id)?.(message)
    } catch {
      world.reporter.log("debug", `${program}: ${line}`)
    }
  })
  const tell = (message: object): void => void child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`)
  const ask: Ask = async (method, params) => {
    const id = waiting.size
    const answered = new Promise<{ result?: never; error?: Error }>((resolve) => waiting.set(id, resolve))
    tell({ id, method, params })
    const { result, error } = await Promise.race([answered, ended])
    if (error) throw new Error(error.message)
    return result as never
  }
  return { ask, tell }
}

async function toolsOf(name: string, config: V2Mcp, world: World): Promise<McpTool[]> {
  if (config.type !== "local") throw new Error("a remote server needs a real OpenCode")
  const { ask, tell } = open(config, world)
  await ask("initialize", {
    protocolVersion: PROTOCOL,
    capabilities: {},
    clientInfo: { name: "plugspan", version: "1" },
  })
  tell({ method: "notifications/initialized" })
  const { tools } = await ask<{ tools: McpTool[] }>("tools/list")
  return tools.map((tool) => ({
    server: fitName(name),
    name: fitName(tool.name),
    description: tool.description ?? "",
    inputSchema: { properties: {}, ...tool.inputSchema },
    codemode: config.codemode !== false,
    async call(args) {
      const result = await ask<McpResult & { isError?: boolean }>("tools/call", { name: tool.name, arguments: args })
      if (result.isError) throw new Error(contentToV1(result.content.flatMap(fromMcp)).output)
      return result
    },
  }))
}

/** The servers of a config in OpenCode 1's form, in which an entry without a type only switches one off. */
export function serversIn({ mcp = {} }: Config): [string, V2Mcp][] {
  return Object.entries(mcp as Record<string, V1Mcp>).flatMap(([name, server]) =>
    server?.type ? [[name, mcpToV2(server)]] : [],
  )
}

/** Starts the enabled servers, and gives their tools. As on OpenCode, one that fails is only logged. */
export async function connectMcp(servers: Iterable<[string, V2Mcp]>, world: World): Promise<McpTool[]> {
  const connecting = Array.from(servers, async ([name, config]) => {
    if (config.disabled || world.mcp === false) return []
    const leaveOut = (cause: string): [] => (
      world.reporter.log("warn", `plugspan: the MCP server ${name} is left out: ${cause}`),
      []
    )
    const tools = toolsOf(name, config, world).catch((error: unknown) => leaveOut(causeOf(error)))
    return (await settlesWithin(START_DEADLINE_MS, tools)) ? tools : leaveOut("it did not start in time")
  })
  return (await Promise.all(connecting)).flat()
}
