import type { Rule } from "../rule.ts"
import { isLive } from "../syntax/calls.ts"
import { callOf } from "../syntax/nodes.ts"
import { originOf } from "../syntax/values.ts"
import { usesFrom } from "../syntax/uses.ts"

const WRITES = /^(console\.(log|info|warn|error|debug|trace|table|dir)|process\.std(out|err)\.write)$/

export default {
  id: "console-output",
  severity: "warning",
  summary: "A plugin writes to the console",
  *check({ pluginModules }) {
    for (const module of pluginModules) {
      const globals = /console\.|\.std(out|err)/.test(module.text)
        ? ["console", "process"].flatMap((name) => module.identifiers(name))
        : []
      const uses = globals.flatMap((read) =>
        /^(global|process):/.test(originOf(read) ?? "") ? usesFrom(read, read.name) : [],
      )
      for (const { node, path } of uses) {
        if (!WRITES.test(path) || !callOf(node) || !isLive(node)) continue
        yield {
          at: node,
          message: `${path}() writes to OpenCode's own terminal`,
          consequence: "On OpenCode 1 it paints over the TUI. On neither OpenCode does it reach the log.",
          fix: "Log with client.app.log({ body }) on OpenCode 1, or with log(ctx, level, message) from plugspan on both.",
        }
      }
    }
  },
} satisfies Rule
