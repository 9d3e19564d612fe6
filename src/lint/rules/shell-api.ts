import type { Rule } from "../rule.ts"
import { wrap } from "../syntax/edits.ts"
import { gather } from "../syntax/gather.ts"
import { callOf, enclosingFunction, holderOf, keyOf, lastName, type Call, type Node } from "../syntax/nodes.ts"

/** The methods called one after another on an expression. */
function chainAfter(node: Node): { at: Node; method: string; call: Call; object: Node }[] {
  const member = holderOf(node)
  const call = member?.type === "MemberExpression" && member.object === node && callOf(member)
  return call ? [{ at: member.property, method: keyOf(member) ?? "then", call, object: node }, ...chainAfter(call)] : []
}

function startsStatement(node: Node): boolean {
  const { parent } = node
  return parent?.start === node.start && (parent.type === "ExpressionStatement" || startsStatement(parent))
}

export default {
  id: "shell-api",
  severity: "error",
  summary: "A command of Bun's `$` is given a method that it does not have",
  *check({ pluginModules }) {
    const consequence = "The call throws a TypeError."
    const statements = gather([...pluginModules], ({ tree }) => tree.holding("$`"))
    for (const command of gather(statements, ({ taggedTemplates }) => taggedTemplates)) {
      if (lastName(command.tag) !== "$") continue
      const [first, second] = chainAfter(command).filter(
        ({ method }) => !/^(quiet|nothrow|throws|cwd|env)$/.test(method),
      )
      if (first && /^(exitCode|stdout|stderr|timeout)$/.test(first.method)) {
        const { at, method } = first
        const fix =
          method === "timeout"
            ? "Race the command against a timer."
            : `Write (await $\`…\`.nothrow().quiet()).${method}.`
        yield { at, message: `A shell command has no ${method}()`, consequence, fix }
      } else if (
        first &&
        second &&
        /^(text|json)$/.test(first.method) &&
        !/^(then|catch|finally)$/.test(second.method)
      ) {
        const { at, method, call, object } = second
        // At the start of a statement, the bracket could continue the line before.
        const canAwait = enclosingFunction(call)?.async && !startsStatement(call)
        yield {
          at,
          message: `${method}() is called on a promise, not on the command's output`,
          consequence,
          fix: `Write (await $\`…\`.${first.method}()).${method}().`,
          edits: canAwait ? wrap(object, "(await ", ")") : undefined,
        }
      }
    }
  },
} satisfies Rule
