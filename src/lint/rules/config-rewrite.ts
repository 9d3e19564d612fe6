import type { Rule } from "../rule.ts"
import { sourceText } from "../syntax/module.ts"
import { callOf, holderOf, type Node } from "../syntax/nodes.ts"
import { globalReads } from "../syntax/scope.ts"
import { usesFrom } from "../syntax/uses.ts"
import { originOf, valuesOf } from "../syntax/values.ts"

const CONFIG_NAME = /(?<![\w-])opencode\.jsonc?["'`]/
const WRITES = /^(fs(\/promises)?:(promises\.)?writeFile(Sync)?|global:Bun\.write)$/

function namesConfig(file: Node): boolean {
  return valuesOf(file).every((value) => CONFIG_NAME.test(sourceText(value)))
}

/** The write that a JSON text goes to, perhaps with a newline added. */
function writeOf(text: Node): Node | undefined {
  const joined = holderOf(text)
  const whole = joined?.type === "BinaryExpression" || joined?.type === "TemplateLiteral" ? joined : text
  return usesFrom(whole, "text")
    .map(({ node }) => holderOf(node))
    .find(
      (call) =>
        call?.type === "CallExpression" &&
        WRITES.test(originOf(call.callee) ?? "") &&
        call.arguments.slice(0, 1).some(namesConfig),
    )
}

export default {
  id: "config-rewrite",
  severity: "warning",
  summary: "An installer writes OpenCode's config with `JSON.stringify`",
  *check({ modules }) {
    for (const module of modules.filter(({ text }) => CONFIG_NAME.test(text))) {
      for (const json of globalReads(module, "JSON")) {
        const method = holderOf(json)
        const text = method && originOf(method) === "global:JSON.stringify" && callOf(method)
        const at = text && writeOf(text)
        if (!at) continue
        yield {
          at,
          message: "This replaces the user's OpenCode config with plain JSON",
          consequence: "Comments are lost, and a .json written beside the user's .jsonc loses settings to it.",
          fix: "Have users run plugspan add, or edit the file that exists with a JSONC editor.",
        }
      }
    }
  },
} satisfies Rule
