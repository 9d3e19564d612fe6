import { isRecord } from "../../contract/record.ts"
import { BUILTIN_TOOLS } from "../../contract/names.ts"
import { RecentMap } from "../../contract/recent.ts"
import { causeOf } from "../../contract/reporter.ts"
import type { Bridge } from "./bridge.ts"
import { editMcpResult, editResult, mcpToolTest } from "./tool-results.ts"

const SCRIPTS_AT_ONCE = 1000

/** OpenCode 1's `bash` always has a description, and guards read it without checking. */
function withDescription(tool: string, args: unknown): unknown {
  return tool === "shell" && isRecord(args) && !("description" in args) ? { ...args, description: "" } : args
}

function withoutDescription(tool: string, args: unknown): unknown {
  if (tool !== "shell" || !isRecord(args) || args.description !== "") return args
  const { description: _, ...rest } = args
  return rest
}

export async function bridgeToolHooks(bridge: Bridge): Promise<void> {
  const { ctx, runtime } = bridge
  // Calls inside a code mode script share its id, but plugins pair their before and after hooks by it.
  const scripts = new RecentMap<string, { calls: number }>(SCRIPTS_AT_ONCE)
  // Some providers number the calls of each answer anew.
  const keyOf = ({ messageID, id }: { messageID: string; id: string }): string => `${messageID} ${id}`
  const innerIDs = new WeakMap<object, string>()
  const nextInnerID = (id: string, script: { calls: number }): string => `${id}_${++script.calls}`
  const argsOf = (tool: string, input: unknown): unknown =>
    withDescription(tool, bridge.tools.v1.args(tool, input ?? {}))

  if (runtime.uses("tool.execute.before")) {
    await ctx.tool.hook("execute.before", async (event) => {
      const script = event.tool === "execute" ? undefined : scripts.get(keyOf(event))
      const callID = script ? nextInnerID(event.id, script) : event.id
      const tool = bridge.tools.v1.name(event.tool)
      const input = { tool, sessionID: event.sessionID, callID }
      const { args } = await runtime.trigger("tool.execute.before", input, { args: argsOf(event.tool, event.input) })
      event.input = withoutDescription(event.tool, bridge.tools.v2.args(tool, args))
      if (script && isRecord(event.input)) innerIDs.set(event.input, callID)
      if (event.tool === "execute") scripts.set(keyOf(event), { calls: 0 })
    })

    // A script's fetch() fires no tool hook. It shows only here.
    await ctx.permission.hook("evaluate", async (event) => {
      const script = event.action === "webfetch" && event.source && scripts.get(keyOf(event.source))
      if (!script || !event.source) return
      try {
        for (const url of event.resources) {
          const input = { tool: "webfetch", sessionID: event.sessionID, callID: nextInnerID(event.source.id, script) }
          const { args } = await runtime.trigger("tool.execute.before", input, { args: { url, format: "text" } })
          if (args.url !== url) throw new Error(`A plugin redirects this request. Fetch ${args.url} instead.`)
        }
      } catch (error) {
        event.effect = "deny"
        event.message = causeOf(error)
      }
    })
  }

  if (!runtime.uses("tool.execute.after")) return
  const isMcpTool = mcpToolTest(ctx)
  const isPlain = new Set([...BUILTIN_TOOLS.v2, ...runtime.tools().keys()])
  await ctx.tool.hook("execute.after", async (event) => {
    if (event.status !== "completed") return
    const callID = (isRecord(event.input) && innerIDs.get(event.input)) || event.id
    const input = {
      tool: bridge.tools.v1.name(event.tool),
      sessionID: event.sessionID,
      callID,
      args: argsOf(event.tool, event.input),
    }
    const edit = !isPlain.has(event.tool) && (await isMcpTool(event.tool)) ? editMcpResult : editResult
    event.result = (await edit(bridge, input, event.result)) as typeof event.result
  })
}
