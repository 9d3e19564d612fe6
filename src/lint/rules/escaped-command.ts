import { argumentUses } from "../model/tool-calls.ts"
import type { Rule } from "../rule.ts"
import { assignmentTo, bare, lastName } from "../syntax/nodes.ts"
import { originOf } from "../syntax/values.ts"

export default {
  id: "escaped-command",
  severity: "error",
  summary: "A hook escapes a whole shell command",
  *check({ hooks }) {
    for (const hook of hooks) {
      if (!hook.uses.some(({ path }) => path.endsWith(".command"))) continue
      const commands = new Set(
        argumentUses(hook)
          .filter(({ path }) => path === "args.command")
          .map(({ node }) => node),
      )
      for (const command of commands) {
        const call = assignmentTo(command)?.right
        if (call?.type !== "CallExpression" || !call.arguments.some((argument) => commands.has(bare(argument))))
          continue
        if (!/^(shell)?(escape|quote)(shell)?(arg)?$/i.test(lastName(call.callee) ?? "")) continue
        const failsToImport = /^shescape:(escape|quote)$/.test(originOf(call.callee) ?? "")
        yield {
          at: call,
          message: "Escaping is for one argument, and this is the whole command",
          consequence: `The shell takes it for the name of one program${failsToImport ? ". Before that, the import fails: shescape 2 has no such export" : ""}.`,
          fix: "Leave the command as it is, and throw to block one that is unsafe.",
        }
      }
    }
  },
} satisfies Rule
