import { argumentsOf } from "../model/tools.ts"
import type { Rule } from "../rule.ts"
import { gather } from "../syntax/gather.ts"
import { bare, holderOf, keyOf, type Node } from "../syntax/nodes.ts"
import { keyNode, type Use } from "../syntax/uses.ts"
import { memberOf, membersOf, valuesOf } from "../syntax/values.ts"

/** The `default` in a chain such as `string().default("a").describe("b")`, unless it is as falsy as undefined. */
function defaultIn(schema: Node): Node | undefined {
  for (
    let call = bare(schema);
    call.type === "CallExpression" && call.callee.type === "MemberExpression";
    call = bare(call.callee.object)
  ) {
    const [value] = call.arguments
    if (keyOf(call.callee) === "default")
      return value?.type === "Literal" && value.value === false ? undefined : call.callee.property
  }
  return undefined
}

function hasFallback({ node }: Use): boolean {
  return node.type === "Property"
    ? node.value.type === "AssignmentPattern"
    : /^(Logical|Conditional)Expression$/.test(holderOf(node)?.type ?? "")
}

export default {
  id: "ignored-default",
  severity: "warning",
  summary: "An OpenCode 1 tool relies on the default in an argument's schema",
  *check({ tools }) {
    for (const tool of tools) {
      const args = tool.api === "v1" && memberOf(tool.definition, "args")?.value
      let uses: Use[] | undefined
      for (const { key, value } of args ? gather(valuesOf(args), membersOf) : []) {
        const at = defaultIn(value)
        if (!at) continue
        const reads = (uses ??= argumentsOf(tool)).filter(({ path }) => path === `args.${key}`)
        if (!reads.some(keyNode) || reads.some(hasFallback)) continue
        yield {
          at,
          message: `OpenCode 1 does not apply the default of "${key}"`,
          consequence: "When the model leaves the argument out, execute gets undefined.",
          fix: `Repeat the default in execute, as in args.${key} ?? ….`,
        }
      }
    }
  },
} satisfies Rule
