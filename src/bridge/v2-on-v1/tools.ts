// `tool.transform`: the tools that plugins add, change and remove.
import { BUILTIN_TOOLS } from "../../contract/names.ts"
import { causeOf } from "../../contract/reporter.ts"
import type * as V1 from "../../contract/v1.ts"
import { resultToV1 } from "../../translate/results.ts"
import { toolsInto } from "../../translate/tools.ts"
import { isWhollyDenied } from "../../v2/permission-rules.ts"
import { runTool, toolError, type ToolResult } from "../../v2/run-tool.ts"
import { EDITED_BY, type Tool, type ToolEditor } from "../../v2/tool-editor.ts"
import { inputSchemaOf } from "../../v2/tool-schema.ts"
import type { Bridge } from "./bridge.ts"
import { isHostTool, RUN_BY_HOST, SPARES } from "./tool-names.ts"
import { runOriginal } from "./wrapped-tools.ts"

type CallContext = V1.ToolContext & { callID?: string }

export interface Tools {
  /** The calls of plugin tools that are running. */
  running: Set<CallContext>
  /** What a plugin tool returned for these arguments, which is more than OpenCode 1 keeps. */
  results: WeakMap<object, ToolResult>
  /** The OpenCode 2 names of the tools that this agent must not be offered. */
  hidden(sessionID: string, agent: string): Promise<string[]>
}

const UNKNOWN_INPUT = Object.freeze({ type: "object" })

export function bridgeTools(bridge: Bridge): Tools {
  const { runtime, names } = bridge
  const { catalogs } = runtime
  const running = new Set<CallContext>()
  const results = new WeakMap<object, ToolResult>()
  const transformed = (): boolean => catalogs.users("tool").length > 0
  // OpenCode 1 describes its own tools only when it builds a request.
  const descriptions = new Map<string, string | undefined>(
    BUILTIN_TOOLS.v1.map((name) => [toolsInto.v2.name(name), undefined]),
  )
  let offered: Map<string, Tool> | undefined
  let spares: string[] = []

  runtime.host.seeds = {
    ...runtime.host.seeds,
    tool(editor: ToolEditor) {
      for (const [name, description = ""] of descriptions) {
        const tool = {
          name,
          description,
          input: UNKNOWN_INPUT,
          options: { codemode: false },
          execute: runOriginal,
          [RUN_BY_HOST]: true,
        }
        editor.add(tool)
      }
    },
  }

  async function execute(id: string, args: object, context: CallContext): Promise<V1.ToolResult> {
    const tool = names.pluginTool(id)
    if (!tool) throw toolError(`The tool "${id}" is no longer available`)
    const { sessionID, agent, messageID, callID = "", abort: signal } = context
    const progress = async (metadata: Record<string, unknown>): Promise<void> => context.metadata({ metadata })
    running.add(context)
    try {
      const result = await runTool(tool, args, { sessionID, agent, messageID, id: callID, signal, progress })
      results.set(args, result)
      return resultToV1(result)
    } finally {
      running.delete(context)
    }
  }

  function offer(): V1.Hooks["tool"] {
    offered = new Map([...catalogs.get("tool")].filter(([, tool]) => !isHostTool(tool)))
    // `args` can only say that every member is required, so the schema follows in `tool.definition`.
    const define = (description: string, id: () => string): V1.ToolDefinition => ({
      description,
      args: {},
      execute: (args, context) => bridge.failures.during(context, () => execute(id(), args, context)),
    })
    spares = transformed() ? SPARES : []
    return Object.fromEntries([
      ...Array.from(offered.values(), ({ id, description }) => [names.intoV1.name(id), define(description, () => id)]),
      ...spares.map((spare) => [spare, define("Not in use", () => names.intoV2.name(spare))]),
    ])
  }

  const freeSpares = (): string[] => spares.filter((spare) => !names.late.has(spare))
  /** The plugins' tools that OpenCode 1 has under no name. */
  const unplaced = (): Tool[] =>
    [...catalogs.get("tool").values()].filter(
      (tool) => offered && !isHostTool(tool) && !offered.has(tool.id) && !names.spareOf(tool.id),
    )

  function placeLateTools(): void {
    for (const { id } of unplaced()) {
      const [spare] = freeSpares()
      if (!spare) return
      names.late.set(spare, id)
      bridge.refresh()
    }
  }
  // OpenCode 1 reads this once, before its first request, which is after parked plugins have started.
  Object.defineProperty(bridge.hooks, "tool", { get: offer, enumerable: true, configurable: true })

  const undescribable = new Set<string>()
  bridge.on("tool.definition", transformed, async ({ toolID }, output) => {
    const isSpare = spares.includes(toolID)
    if (toolID === spares[0]) placeLateTools()
    const id = names.intoV2.name(toolID)
    if (!isSpare && descriptions.get(id) === undefined && !offered?.has(id) && id !== "invalid") {
      descriptions.set(id, output.description)
      catalogs.reload("tool")
    }
    const tool = catalogs.get("tool").get(id)
    const owner = tool?.[EDITED_BY]
    if (!tool || !owner) return
    output.description = tool.description
    if (isHostTool(tool)) {
      if (tool.input !== UNKNOWN_INPUT)
        owner.report(`OpenCode 1 cannot change the input schema of its own tool "${id}"`)
      return
    }
    try {
      Object.assign(output, { jsonSchema: { type: "object", properties: {}, ...(await inputSchemaOf(tool)) } })
      undescribable.delete(id)
    } catch (error) {
      undescribable.add(id)
      owner.report(`its tool "${id}" is skipped: ${causeOf(error)}`)
    }
  })

  async function hidden(sessionID: string, agent: string): Promise<string[]> {
    const tools = catalogs.get("tool")
    const gone = [...descriptions.keys(), ...(offered?.keys() ?? []), ...names.late.values()].filter(
      (id) => !tools.has(id),
    )
    const free = freeSpares()
    for (const tool of free.length > 0 ? [] : unplaced())
      tool[EDITED_BY]?.report(`its tool "${tool.id}" is not offered: it came too late for OpenCode 1`)
    for (const tool of tools.values()) {
      // OpenCode 1 looks up a late tool's rules by its spare's name.
      const action = tool.options?.permission ?? (names.spareOf(tool.id) && tool.id)
      if (action && isWhollyDenied(await bridge.sessions.rules(sessionID, agent), action)) gone.push(tool.id)
    }
    return [...gone, ...undescribable, ...free]
  }
  bridge.on(
    "chat.params",
    () => transformed() || Boolean(offered?.size) || spares.length > 0,
    async ({ sessionID, agent, message }) => {
      hideTools(message, (await hidden(sessionID, agent)).map(names.intoV1.name))
    },
  )

  return { running, results, hidden }
}

/** OpenCode 1 reads the switches of the user's message after `chat.params`, and does not store them again. */
export function hideTools(message: { tools?: Record<string, boolean> }, names: readonly string[]): void {
  if (names.length > 0) message.tools = { ...message.tools, ...Object.fromEntries(names.map((name) => [name, false])) }
}
