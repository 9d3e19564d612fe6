import type { Rule } from "../rule.ts"
import { originOf } from "../syntax/values.ts"

const WRITES =
  /^(global:console\.(log|info|warn|error|debug|trace|table|dir)|(global:process\.|process:)std(out|err)\.write)$/

export default {
  id: "console-output",
  severity: "warning",
  summary: "A plugin writes to the console",
  *check({ calls }) {
    for (const { callee } of calls) {
      const origin = callee.type === "MemberExpression" && originOf(callee)
      if (!origin || !WRITES.test(origin)) continue
      yield {
        at: callee,
        message: `${origin.replace("global:", "").replace(":", ".")}() writes to OpenCode's own terminal`,
        consequence: "On OpenCode 1 it paints over the TUI. On neither OpenCode does it reach the log.",
        fix: "Log with client.app.log({ body }) on OpenCode 1, or with plugspan's log helper on both.",
      }
    }
  },
} satisfies Rule
