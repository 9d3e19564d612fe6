import type { Generation } from "../../contract/plugins.ts"
import { toolsInto, type ToolTranslator } from "../../translate/tools.ts"

/** OpenCode 2 keeps the name `execute` for code mode, and takes only letters, digits, `_` and `-`. */
function offeredName(tool: string): string {
  return tool === "execute" ? "execute_tool" : tool.replace(/[^\w-]/g, "_")
}

/** The translators of tool calls. A plugin's own tool keeps its name and arguments, even if a built-in has that name. */
export function vocabularyOf(ownTools: ReadonlySet<string>): Record<Generation, ToolTranslator> {
  const sparing = (into: ToolTranslator, own: ReadonlyMap<string, string>): ToolTranslator => ({
    name: (tool) => own.get(tool) ?? into.name(tool),
    args: (tool, args) => (own.has(tool) ? args : into.args(tool, args)),
    permission: into.permission,
  })
  return {
    v1: sparing(toolsInto.v1, new Map(Array.from(ownTools, (tool) => [offeredName(tool), tool]))),
    v2: sparing(toolsInto.v2, new Map(Array.from(ownTools, (tool) => [tool, offeredName(tool)]))),
  }
}
