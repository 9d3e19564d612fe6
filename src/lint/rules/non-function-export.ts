import { callsEveryExport } from "../model/plugins.ts"
import type { Rule } from "../rule.ts"
import { exportsOf } from "../syntax/exports.ts"
import type { Node } from "../syntax/nodes.ts"
import { isData, memberOf, originOf, valuesOf } from "../syntax/values.ts"

function isRejected(value: Node): boolean {
  if (value.type === "NewExpression") return !/^global:(Proxy|Function)$/.test(originOf(value.callee) ?? "")
  return isData(value) && !memberOf(value, "server")
}

export default {
  id: "non-function-export",
  severity: "error",
  summary: "An OpenCode 1 plugin's module also exports a constant",
  *check({ entries }) {
    for (const { module, plugins } of entries) {
      if (!plugins.some(({ api }) => api === "v1") || !callsEveryExport(module)) continue
      for (const { name, at, value } of exportsOf(module).values()) {
        if (!valuesOf(value).every(isRejected)) continue
        yield {
          at,
          message: `The export "${name}" is not a function`,
          consequence: "OpenCode 1 skips the whole module, plugin included.",
          fix: "Move it to another file, or default-export { id, server } so that other exports are ignored.",
        }
      }
    }
  },
} satisfies Rule
