import { V1_HOOKS } from "../../contract/hooks.ts"
import type { Hook } from "../model/hooks.ts"
import { HOST } from "../model/words.ts"
import type { Rule } from "../rule.ts"
import { gather } from "../syntax/gather.ts"
import { bare, type Node, returnsOf } from "../syntax/nodes.ts"
import { isWrite } from "../syntax/uses.ts"
import { isData, isNothing, valuesOf } from "../syntax/values.ts"

/** Whether a returned value says something. `return {}`, `return true` and the result of a last call do not. */
function isAnswer(returned: Node): boolean {
  if (/^(Call|Await|Logical|Binary)Expression$/.test(bare(returned).type)) return false
  return valuesOf(returned).some((value) => {
    if (value.type === "ObjectExpression") return value.properties.length > 0
    return (
      isData(value) && !isNothing(value) && !(value.type === "Literal" && (value.value === true || value.value === ""))
    )
  })
}

function advice({ api, name }: Hook): string {
  const change =
    api === "v1" && name !== "config" ? "Change the second parameter in place" : "Change the parameter in place"
  return name === "tool.execute.before" ? `${change}, or throw to block the call.` : `${change}.`
}

export default {
  id: "returned-value",
  severity: "error",
  summary: "A hook returns its answer instead of changing its parameter",
  *check({ hooks }) {
    for (const hook of hooks) {
      const answers = gather(hook.functions, returnsOf).filter(isAnswer)
      if (answers.length === 0) continue
      const isLive =
        hook.api === "v2" ||
        (V1_HOOKS.some((name) => name === hook.name) && !/^(event|dispose|permission\.ask)$/.test(hook.name))
      if (!isLive) continue
      const alsoMutates = hook.uses.some((use) => isWrite(use) || /\.(push|unshift|splice)$/.test(use.path))
      for (const at of answers) {
        yield {
          at,
          severity: alsoMutates ? "warning" : undefined,
          message: `${HOST[hook.api]} ignores what "${hook.name}" returns`,
          consequence: "This value changes nothing and blocks nothing.",
          fix: advice(hook),
        }
      }
    }
  },
} satisfies Rule
