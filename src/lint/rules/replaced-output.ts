import type { Edit, Fault, Rule } from "../rule.ts"
import { sourceText } from "../syntax/module.ts"
import { assignmentTo, bare, type Fn, type Node, type Of } from "../syntax/nodes.ts"
import { variableOf } from "../syntax/scope.ts"

/** The member of each hook's output that OpenCode 1 goes on reading through a reference of its own. */
const HELD_BY_HOST: Record<string, string> = {
  "tool.execute.before": "args",
  "chat.message": "parts",
  "command.execute.before": "parts",
  "experimental.chat.system.transform": "system",
  "experimental.chat.messages.transform": "messages",
}

/** `a = { ...a, b }` keeps every member, so `Object.assign` means the same. */
function inPlace({ left, right, end }: Of<"AssignmentExpression">): Edit[] | undefined {
  const [first, second] = right.type === "ObjectExpression" ? right.properties : []
  if (first?.type !== "SpreadElement" || !second || sourceText(first.argument) !== sourceText(left)) return undefined
  return [
    { start: left.start, end: right.start, text: `Object.assign(${sourceText(left)}, ` },
    { start: first.start, end: second.start, text: "" },
    { start: end, end, text: ")" },
  ]
}

/** `const args = output.args; …; output.args = args` puts back the same object. */
function putsBack(value: Node, held: Set<Node>): boolean {
  return held.has(bare(value))
}

function* reassignedParameter(fn: Fn, position: number): Iterable<Fault> {
  const parameter = fn.params[position]
  if (parameter?.type !== "Identifier") return
  for (const at of variableOf(parameter).writes) {
    const assignment = assignmentTo(at)
    if (assignment?.operator !== "=" || bare(assignment.right).type !== "ObjectExpression") continue
    yield {
      at,
      message: `Assigning to "${parameter.name}" changes only a local variable`,
      consequence: "The change is lost.",
      fix: `Set the members of ${parameter.name} instead.`,
    }
  }
}

export default {
  id: "replaced-output",
  severity: "error",
  summary: "A hook replaces an object that must be changed in place",
  *check({ hooks }) {
    for (const { api, name, functions, uses } of hooks) {
      for (const fn of functions) yield* reassignedParameter(fn, api === "v1" ? 1 : 0)
      const member = api === "v1" && Object.hasOwn(HELD_BY_HOST, name) && HELD_BY_HOST[name]
      if (!member) continue
      const held = new Set(uses.filter(({ path }) => path === `output.${member}`).map(({ node }) => node))
      for (const at of held) {
        const assignment = assignmentTo(at)
        if (assignment?.operator !== "=" || putsBack(assignment.right, held)) continue
        // `if (!output.parts) output.parts = []` never runs.
        if (/^(\[\]|\{\})$/.test(sourceText(assignment.right)) && held.size > 1) continue
        yield {
          at,
          message: `OpenCode 1 does not see a new output.${member}`,
          consequence: "The change is lost.",
          fix:
            member === "args"
              ? "Change it in place, as with Object.assign(output.args, { … })."
              : "Change the array in place, with push or splice.",
          edits: inPlace(assignment),
        }
      }
    }
  },
} satisfies Rule
