import { OUTPUT_FOLDER } from "../files.ts"
import type { Rule } from "../rule.ts"
import { isNeeded } from "../syntax/imports.ts"

export default {
  id: "missing-import",
  severity: "error",
  summary: "A plugin imports a file that does not exist",
  *check({ loadedModules, sources }) {
    for (const module of loadedModules.keys()) {
      for (const each of module.imports) {
        const { specifier, start, end } = each
        if (!specifier.startsWith(".") || sources.target(module.path, specifier) || !isNeeded(module, each)) continue
        yield {
          at: { source: module, start, end },
          severity: specifier.split("/").some((folder) => OUTPUT_FOLDER.test(folder)) ? "warning" : undefined,
          message: `There is no file "${specifier}"`,
          consequence: "The import fails, and the plugin with it.",
          fix: "Correct the path, or build the file first.",
        }
      }
    }
  },
} satisfies Rule
