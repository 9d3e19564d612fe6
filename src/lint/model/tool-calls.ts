import { comparedWith, type Named, type Use, usesBelow } from "../syntax/uses.ts"
import type { Hook } from "./hooks.ts"

const isAroundTool = (name: string): boolean => name === "tool.execute.before" || name === "tool.execute.after"

/** The tools that a hook tests for by name. */
export function toolsNamedIn({ api, name, uses }: Hook): Named[] {
  if (name === "tool.definition") return comparedWith(uses, "input.toolID")
  return isAroundTool(name) ? comparedWith(uses, api === "v1" ? "input.tool" : "event.tool") : []
}

/** A tool hook's uses of the call's arguments, as `args`. */
export function argumentUses({ api, name, uses }: Hook): Use[] {
  if (!isAroundTool(name)) return []
  return usesBelow(uses, api === "v2" ? "event.input" : name.endsWith("before") ? "output.args" : "input.args", "args")
}
