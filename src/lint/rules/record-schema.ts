import { toolHelperReads } from "../model/tools.ts"
import type { Rule } from "../rule.ts"
import { sourceText } from "../syntax/module.ts"
import { callOf } from "../syntax/nodes.ts"
import { usesFrom } from "../syntax/uses.ts"

export default {
  id: "record-schema",
  severity: "error",
  summary: "`tool.schema.record()` is given one argument",
  *check({ pluginModules }) {
    const helpers = [...pluginModules].filter(({ text }) => text.includes(".record")).flatMap(toolHelperReads)
    for (const { node: callee, path } of helpers.flatMap((read) => usesFrom(read, "tool"))) {
      const call = path === "tool.schema.record" && callOf(callee)
      const [values, ...rest] = call ? call.arguments : []
      if (!call || !values || rest.length > 0 || callee.type !== "MemberExpression") continue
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
