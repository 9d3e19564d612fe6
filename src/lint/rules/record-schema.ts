import type { Rule } from "../rule.ts"
import { sourceText } from "../syntax/module.ts"
import { bare, keyOf } from "../syntax/nodes.ts"
import { originOf } from "../syntax/values.ts"

export default {
  id: "record-schema",
  severity: "error",
  summary: "`tool.schema.record()` is given one argument",
  *check({ calls }) {
    for (const call of calls) {
      const [callee, [values, ...rest]] = [bare(call.callee), call.arguments]
      if (callee.type !== "MemberExpression" || keyOf(callee) !== "record" || !values || rest.length > 0) continue
      if (!/^@opencode-ai\/plugin(\/tool)?:tool\.schema$/.test(originOf(callee.object) ?? "")) continue
      const keys = `${sourceText(callee.object)}.string(), `
      yield {
        at: call,
        message: "record() needs a schema for the keys and one for the values",
        consequence: "Every prompt fails on OpenCode 1, whether or not the tool is called.",
        fix: `Write record(${keys}…).`,
        edits: [{ start: values.start, end: values.start, text: keys }],
      }
    }
  },
} satisfies Rule
