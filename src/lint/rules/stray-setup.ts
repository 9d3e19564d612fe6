import type { Rule } from "../rule.ts"
import { sourceText } from "../syntax/module.ts"
import { isTested } from "../syntax/uses.ts"

const MISSING_ON_V1 = /^ctx\.(tool|session|event)$/

export default {
  id: "stray-setup",
  severity: "warning",
  summary: "A plugin with both `server` and `setup` assumes that only OpenCode 2 calls `setup`",
  *check({ entries, packages }) {
    for (const { module, origin, plugins } of entries) {
      const half = plugins.find(({ api, dual }) => api === "v2" && !dual)
      if (!half || !plugins.some(({ api, definition }) => api === "v1" && definition === half.definition)) continue
      if (origin === "package" && !packages.owning(module.path)?.json.main) continue
      const needs = half.uses.filter(({ path }) => MISSING_ON_V1.test(path))
      const [first] = needs
      if (!first || needs.some(isTested) || half.functions.some((fn) => /["'] in \w/.test(sourceText(fn)))) continue
      yield {
        at: first.node,
        message: `OpenCode 1 starts the OpenCode 2 half too, with no ${first.path}`,
        consequence: "There, whatever it does first runs beside server, and then it throws.",
        fix: 'Wrap the definition in dual() from plugspan, or begin with if (!("tool" in ctx)) return.',
      }
    }
  },
} satisfies Rule
