import type { Rule } from "../rule.ts"
import { isPlainObject, memberOf, textOf } from "../syntax/values.ts"

export default {
  id: "tool-description",
  severity: "warning",
  summary: "A tool has no description",
  *check({ tools }) {
    for (const { id, definition } of tools) {
      const description = memberOf(definition, "description")
      if (!isPlainObject(definition) || (description && textOf(description.value)?.trim() !== "")) continue
      yield {
        at: description?.at ?? id?.at ?? definition,
        message: `The tool ${id ? `"${id.name}" ` : ""}has no description`,
        consequence: "The model has only the name to decide by.",
        fix: "Say what the tool does and when to use it.",
      }
    }
  },
} satisfies Rule
