import type { Generation } from "../../contract/plugins.ts"
import { HOST } from "../model/words.ts"
import type { Rule } from "../rule.ts"
import { wrap } from "../syntax/edits.ts"
import { bare, literalText, type Node, ownNodes, returnsOf } from "../syntax/nodes.ts"
import { isData, isNothing, isPlainObject, memberOf, originOf, valuesOf } from "../syntax/values.ts"

const ACCEPTED: Record<Generation, string> = { v1: "a string or { output }", v2: "{ content }" }

function isText(value: Node): boolean {
  if (value.type === "CallExpression") return originOf(value.callee) === "global:JSON.stringify"
  return (
    value.type === "TemplateLiteral" ||
    (value.type === "BinaryExpression" && value.operator === "+") ||
    literalText(value) !== undefined
  )
}

function isRejected(api: Generation, value: Node): boolean {
  if (value.type === "ObjectExpression")
    return isPlainObject(value) && !memberOf(value, "output") && (api === "v1" || !memberOf(value, "content"))
  return isText(value) ? api === "v2" : isData(value) || isNothing(value)
}

export default {
  id: "tool-result",
  severity: "error",
  summary: "A tool returns something that its OpenCode cannot pass to the model",
  *check({ tools }) {
    for (const { api, executes } of tools) {
      for (const fn of executes) {
        const returns = returnsOf(fn)
        const neverReturns = returns.length === 0 && ownNodes(fn, "ThrowStatement").length === 0
        for (const at of neverReturns
          ? [fn]
          : returns.filter((returned) => valuesOf(returned).every((value) => isRejected(api, value)))) {
          const toJson = api === "v1" && bare(at).type === "ObjectExpression"
          const toContent = api === "v2" && isText(bare(at)) && at.parent?.type === "ReturnStatement"
          yield {
            at,
            message: `${HOST[api]} needs ${ACCEPTED[api]} from a tool`,
            consequence: "The tool does its work, and the model does not get the result.",
            fix: api === "v1" ? "Return a string, such as JSON.stringify(result)." : "Return { content: text }.",
            edits: toJson ? wrap(at, "JSON.stringify(", ")") : toContent ? wrap(at, "{ content: ", " }") : undefined,
          }
        }
      }
    }
  },
} satisfies Rule
