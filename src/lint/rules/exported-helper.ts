import { returnedValues } from "../model/hooks.ts"
import { callsEveryExport } from "../model/plugins.ts"
import type { Rule } from "../rule.ts"
import { exportsOf } from "../syntax/exports.ts"
import { isFunction, type Node, ownNodes } from "../syntax/nodes.ts"
import { isNothing, valuesOf } from "../syntax/values.ts"

function mayReturnNothing(value: Node): boolean {
  if (!isFunction(value) || value.generator) return false
  const results = returnedValues([value])
  return results.length > 0 ? results.some(isNothing) : ownNodes(value, "ThrowStatement").length === 0
}

export default {
  id: "exported-helper",
  severity: "warning",
  summary: "An OpenCode 1 plugin's module also exports a helper, which is called as a plugin",
  *check({ entries }) {
    for (const { module, plugins } of entries) {
      if (!plugins.some(({ api }) => api === "v1") || !callsEveryExport(module)) continue
      const factories = new Set<Node>(plugins.flatMap(({ functions }) => functions))
      for (const { name, at, value } of exportsOf(module).values()) {
        const helper = valuesOf(value).find(
          (each) => (isFunction(each) || each.type.startsWith("Class")) && !factories.has(each),
        )
        if (!helper) continue
        const crashes = mayReturnNothing(helper)
        yield {
          at,
          severity: crashes ? "error" : undefined,
          message: `OpenCode 1 calls the exported helper "${name}" as a plugin${crashes ? ", and it can return null or undefined" : ""}`,
          consequence: crashes
            ? "OpenCode 1 takes that for an object of hooks, and crashes."
            : "It runs at every start with OpenCode's input. If it throws, the exports after it in the alphabet never load.",
          fix: "Move it to another file, or default-export { id, server } so that other exports are ignored.",
        }
      }
    }
  },
} satisfies Rule
