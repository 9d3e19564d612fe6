import { BUILTIN_TOOLS } from "../../contract/names.ts"
import type { Rule } from "../rule.ts"
import { memberOf, valuesOf } from "../syntax/values.ts"

export default {
  id: "tool-override",
  severity: "warning",
  summary: "A tool has the name of a built-in one",
  *check({ tools }) {
    for (const { api, id, definition } of tools) {
      if (!id || !BUILTIN_TOOLS[api].includes(id.name) || id.name === "execute") continue
      const options = memberOf(definition, "options")?.value
      if (options && valuesOf(options).some((each) => memberOf(each, "namespace"))) continue
      yield {
        at: id.at,
        message: `"${id.name}" is the name of a built-in tool`,
        consequence: "This tool replaces the built-in one in every session.",
        fix: "Rename it. If the override is meant, suppress this finding.",
      }
    }
  },
} satisfies Rule
