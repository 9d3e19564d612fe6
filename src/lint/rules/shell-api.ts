import type { Rule } from "../rule.ts"
import { wrap } from "../syntax/edits.ts"
import { bare, enclosingFunction, keyOf, lastName, type Node } from "../syntax/nodes.ts"

/** Whether the node is a command of Bun's shell, with any of its settings. */
function isCommand(node: Node): boolean {
  const inner = bare(node)
  if (inner.type === "TaggedTemplateExpression") return lastName(inner.tag) === "$"
  return isCallOn(inner, /^(quiet|nothrow|throws|cwd|env)$/)
}

function isCallOn(node: Node, method: RegExp): boolean {
  const callee = node.type === "CallExpression" && bare(node.callee)
  return !!callee && callee.type === "MemberExpression" && method.test(keyOf(callee) ?? "") && isCommand(callee.object)
}

export default {
  id: "shell-api",
  severity: "error",
  summary: "A command of Bun's `$` is given a method that it does not have",
  *check({ calls }) {
    for (const call of calls) {
      const callee = bare(call.callee)
      if (callee.type !== "MemberExpression") continue
      const [at, method] = [callee.property, keyOf(callee) ?? "then"]
      const consequence = "The call throws a TypeError."
      if (isCallOn(call, /^(exitCode|stdout|stderr|timeout)$/)) {
        const fix =
          method === "timeout"
            ? "Race the command against a timer."
            : `Write (await $\`…\`.nothrow().quiet()).${method}.`
        yield { at, message: `A shell command has no ${method}()`, consequence, fix }
      } else if (isCallOn(bare(callee.object), /^(text|json)$/) && !/^(then|catch|finally)$/.test(method)) {
        yield {
          at,
          message: `${method}() is called on a promise, not on the command's output`,
          consequence,
          fix: `Write (await $\`…\`.text()).${method}().`,
          // At the start of a statement, the bracket could continue the line before.
          edits:
            enclosingFunction(call)?.async && call.parent?.type !== "ExpressionStatement"
              ? wrap(callee.object, "(await ", ")")
              : undefined,
        }
      }
    }
  },
} satisfies Rule
