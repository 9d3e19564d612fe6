import type { Rule } from "../rule.ts"
import { ownNodes, returnsOf } from "../syntax/nodes.ts"
import { isNothing, valuesOf } from "../syntax/values.ts"

export default {
  id: "no-hooks-returned",
  severity: "error",
  summary: "An OpenCode 1 factory returns nothing",
  *check({ plugins }) {
    for (const plugin of plugins.filter(({ api, dual }) => api === "v1" && !dual)) {
      for (const fn of plugin.functions) {
        const returns = returnsOf(fn)
        const empty = returns.filter((returned) => valuesOf(returned).every(isNothing))
        const neverReturns = returns.length === 0 && ownNodes(fn, "ThrowStatement").length === 0
        for (const at of neverReturns ? [plugin.export.at] : empty) {
          yield {
            at,
            message: "The plugin returns no object of hooks",
            consequence: "OpenCode 1 reads hooks from undefined, and crashes.",
            fix: "Return {} when there are no hooks.",
          }
        }
      }
    }
  },
} satisfies Rule
