import { V1_HOOKS, V2_HOOKS, V2_PROMISED_HOOKS } from "../../contract/hooks.ts"
import { OTHER } from "../../contract/names.ts"
import type { Generation } from "../../contract/plugins.ts"
import { closestName } from "../../contract/spelling.ts"
import type { Hook } from "../model/hooks.ts"
import { HOST } from "../model/words.ts"
import type { Rule } from "../rule.ts"
import { rename } from "../syntax/edits.ts"
import { isFunction } from "../syntax/nodes.ts"
import { valuesOf } from "../syntax/values.ts"

const flat = (table: typeof V2_HOOKS): string[] =>
  Object.entries(table).flatMap(([domain, names]) => names.map((name) => `${domain}.${name}`))
const HOOKS: Record<Generation, readonly string[]> = { v1: V1_HOOKS, v2: flat(V2_HOOKS) }

/** A `name` or `version` beside the hooks is harmless. */
function isMeantAsHook({ api, name, value }: Hook): boolean {
  if (api === "v2" || name.includes(".") || closestName(name, V1_HOOKS)) return true
  return (
    !name.startsWith("_") &&
    !!value &&
    valuesOf(value).every((each) => isFunction(each) || each.type === "ObjectExpression")
  )
}

function advice({ api, name }: Hook, meant: string | undefined): string {
  const [domain = "", ...rest] = name.split(".")
  if (meant) return `Write "${meant}".`
  if (api === "v2" && flat(V2_PROMISED_HOOKS).includes(name))
    return "The types are ahead of OpenCode 2.2.5. Do without this hook."
  if (api === "v1" && /^(agents?|commands?|mcp|skills?)$/.test(name))
    return "Add these to the config in the config hook."
  const foreign = HOOKS[OTHER[api]].some((other) => other === name || other === rest.join("."))
    ? `It is a hook of ${HOST[OTHER[api]]}. `
    : ""
  const choices = api === "v1" ? V1_HOOKS.filter((hook) => !hook.startsWith("experimental")) : V2_HOOKS[domain]
  return (
    foreign + (choices ? `Choose from ${choices.join(", ")}.` : `Only ${Object.keys(V2_HOOKS).join(", ")} have hooks.`)
  )
}

function meantBy({ api, name }: Hook): string | undefined {
  if (api === "v1") return closestName(name, V1_HOOKS) ?? V1_HOOKS.find((hook) => hook === `experimental.${name}`)
  const [domain = "", ...rest] = name.split(".")
  return closestName((rest[0] === domain ? rest.slice(1) : rest).join("."), V2_HOOKS[domain] ?? [])
}

export default {
  id: "unknown-hook",
  severity: "error",
  summary: "A hook's name is misspelt, or belongs to the other OpenCode",
  *check({ plugins }) {
    for (const { hooks } of plugins) {
      for (const hook of hooks) {
        if (hook.event || HOOKS[hook.api].includes(hook.name) || !isMeantAsHook(hook)) continue
        const meant = meantBy(hook)
        // A dotted name is surely a slip, and on OpenCode 1 the right key must still be free.
        const isSlip = meant?.includes(".") && !hooks.some(({ name }) => name === meant)
        yield {
          at: hook.at,
          message: `${HOST[hook.api]} has no hook "${hook.name}"`,
          consequence: "It is accepted without an error and never called.",
          fix: advice(hook, meant),
          edits: meant && isSlip ? rename(hook.at, meant) : undefined,
        }
      }
    }
  },
} satisfies Rule
