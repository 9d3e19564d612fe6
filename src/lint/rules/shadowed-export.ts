import { callsEveryExport } from "../model/plugins.ts"
import type { Rule } from "../rule.ts"
import { exportsOf } from "../syntax/exports.ts"
import { variableOf } from "../syntax/scope.ts"
import { isPlainObject, valuesOf } from "../syntax/values.ts"

export default {
  id: "shadowed-export",
  severity: "error",
  summary: "A named OpenCode 1 plugin stands beside a default export that hides it",
  *check({ entries }) {
    for (const { module, plugins } of entries) {
      const main = exportsOf(module).get("default")
      if (!main || callsEveryExport(module)) continue
      const own = plugins.filter((plugin) => plugin.export === main)
      const hasServer = own.some(({ api, dual }) => api === "v1" || dual)
      if (own.length === 0 && !valuesOf(main.value).every(isPlainObject)) continue
      for (const {
        api,
        export: { name, at, value },
      } of plugins) {
        if (api !== "v1" || name === "default") continue
        const isUnused =
          value.type === "Identifier" &&
          variableOf(value).reads.every((read) => read.parent?.type === "ExportSpecifier")
        if (hasServer && !isUnused) continue
        yield {
          at,
          message: `The plugin "${name}" is hidden by the default export`,
          consequence: "OpenCode 1 looks only at a default export that has an id, so this plugin never runs.",
          fix: hasServer
            ? "Call it from the default export, or move it to a file of its own."
            : `Add server: ${name} to the default export.`,
        }
      }
    }
  },
} satisfies Rule
