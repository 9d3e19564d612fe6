// Shows a finished call to `tool.execute.after`, and takes back what the hooks changed.
import type * as V2 from "../../contract/v2.ts"
import { fromMcp, toMcp } from "../../translate/mcp-content.ts"
import { v1Details } from "../../translate/result-details.ts"
import { textToV1, textToV2 } from "../../translate/result-text.ts"
import { contentOf, contentToV1, resultToV1, resultToV2, type V2Result } from "../../translate/results.ts"
import type { HookArgs } from "../../v1/runtime.ts"
import type { Bridge } from "./bridge.ts"
import { publishFileChanges } from "./events/files.ts"

type Call = HookArgs<"tool.execute.after">[0]

/** OpenCode 2 stores metadata as JSON, and fails the step on anything else. */
export function storable(metadata: unknown): Record<string, never> {
  return JSON.parse(JSON.stringify(metadata ?? {}, (_, value) => (typeof value === "bigint" ? String(value) : value)))
}

export async function editResult(bridge: Bridge, call: Call, original: V2Result): Promise<V2Result> {
  const plain = resultToV1(original)
  const text = textToV1(call.tool, plain.output, plain.metadata.exit, bridge.directory)
  const details = v1Details(call.tool, call.args, { ...plain, output: text }, bridge)
  details.metadata.truncated ??= false
  const shown = { ...plain, ...details, output: text, metadata: { ...details.metadata } }
  publishFileChanges(bridge, call.tool, details.metadata)
  await bridge.runtime.trigger("tool.execute.after", call, shown)

  // What was added only for the hooks' sake is not stored. It could hold text that a hook took out of the output.
  const edits = Object.entries(shown.metadata ?? {}).filter(([key, value]) => value !== details.metadata[key])
  const kept = Object.entries(plain.metadata).filter(([key]) => key in (shown.metadata ?? {}))
  const metadata = { ...Object.fromEntries(kept), ...(edits.length > 0 && storable(Object.fromEntries(edits))) }
  const title = shown.title === details.title ? plain.title : shown.title
  return resultToV2({ ...shown, title, metadata, output: textToV2(plain.output, text, shown.output) }, original)
}

/** For an MCP tool, OpenCode 1 passes the server's own `{content}`. */
export async function editMcpResult(bridge: Bridge, call: Call, original: V2Result): Promise<V2Result> {
  const shown = { content: contentOf(original).map(toMcp) }
  await bridge.runtime.trigger("tool.execute.after", call, shown as never)
  return resultToV2(
    { ...resultToV1(original), attachments: [], ...contentToV1(shown.content.flatMap(fromMcp)) },
    original,
  )
}

export function mcpToolTest(ctx: V2.Context): (tool: string) => Promise<boolean> {
  const known = new Map<string, boolean>()
  const idOf = (name: string): string => name.replace(/[^\w-]/g, "_")
  return async (tool) => {
    const isMcp = known.get(tool) ?? (await ctx.mcp.list()).data.some(({ name }) => tool.startsWith(`${idOf(name)}_`))
    known.set(tool, isMcp)
    return isMcp
  }
}
