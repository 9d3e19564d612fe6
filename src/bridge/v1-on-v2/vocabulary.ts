import type { Generation } from "../../contract/plugins.ts"
import { toolsInto, type ToolTranslator } from "../../translate/tools.ts"

/** OpenCode 2 keeps the name `execute` for code mode. */
export const EXECUTE_ALIAS = "execute_tool"

/** The translators of tool calls. A plugin's own tool keeps its name and arguments, even if a built-in has that name. */
export function vocabularyOf(ownTools: ReadonlySet<string>): Record<Generation, ToolTranslator> {
  const hasExecute = ownTools.has("execute")
  const sparing = (into: ToolTranslator, [alias, meant]: [string, string]): ToolTranslator => ({
    name: (tool) => (hasExecute && tool === alias ? meant : ownTools.has(tool) ? tool : into.name(tool)),
    args: (tool, args) => (ownTools.has(tool) ? args : into.args(tool, args)),
    permission: into.permission,
  })
  return {
    v1: sparing(toolsInto.v1, [EXECUTE_ALIAS, "execute"]),
    v2: sparing(toolsInto.v2, ["execute", EXECUTE_ALIAS]),
  }
}
