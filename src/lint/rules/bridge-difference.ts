import { EVENTS } from "../../contract/events.ts"
import { V2_METHODS } from "../../contract/methods.ts"
import { OTHER } from "../../contract/names.ts"
import type { Generation } from "../../contract/plugins.ts"
import { none, type Support } from "../../contract/support.ts"
import { V1_ON_V2 } from "../../contract/support/v1-on-v2.ts"
import { V2_ON_V1 } from "../../contract/support/v2-on-v1.ts"
import { CLIENT_METHODS } from "../model/client.ts"
import type { Plugin } from "../model/plugins.ts"
import { HOST } from "../model/words.ts"
import type { Rule } from "../rule.ts"
import { callOf } from "../syntax/nodes.ts"
import type { Named } from "../syntax/uses.ts"

const UNLISTED = none("The bridge does not provide it.")

function methodAt(api: Generation, path: string): string | undefined {
  const name = path.replace(api === "v1" ? /^ctx\.client\./ : /^ctx\./, "")
  return (api === "v1" ? CLIENT_METHODS.has(name) : V2_METHODS.includes(name) && !name.endsWith(".hook"))
    ? name
    : undefined
}

/** What the plugin uses of its API, with how well the other OpenCode supports each. */
function featuresOf({ api, hooks, listeners, uses }: Plugin): (Named & { support: Support | undefined })[] {
  const { Hooks = {}, Events = {}, Client, Methods: methods = Client ?? {} } = api === "v1" ? V1_ON_V2 : V2_ON_V1
  const calls = uses.flatMap(({ node, path }) => {
    const name = callOf(node) && methodAt(api, path)
    return name ? [{ name, at: node }] : []
  })
  const events = listeners.flatMap(({ types }) => types).filter(({ name }) => EVENTS[api].includes(name))
  return [
    ...hooks.map(({ name, at }) => ({ name, at, support: Hooks[name] })),
    ...events.map((event) => ({ ...event, support: Events[event.name] ?? UNLISTED })),
    ...calls.map((call) => ({ ...call, support: methods[call.name] ?? UNLISTED })),
  ]
}

export default {
  id: "bridge-difference",
  severity: "warning",
  summary: "A hook, event or method is missing on the other OpenCode, or with `--as` works differently there",
  *check({ entries, as }) {
    for (const { plugins } of entries) {
      for (const plugin of plugins) {
        const host = OTHER[plugin.api]
        if ((!plugin.dual && as !== host) || plugins.some(({ api }) => api === host)) continue
        const reported = new Set<string>()
        for (const { name, at, support } of featuresOf(plugin)) {
          const isMissing = support?.level === "none"
          if (!support?.note || reported.has(name) || !(isMissing || (as === host && support.level === "partial")))
            continue
          reported.add(name)
          yield {
            at,
            message: `On ${HOST[host]}, "${name}" ${isMissing ? "is not available" : "works with a difference"}`,
            consequence: support.note,
            fix: isMissing
              ? "Let the plugin work without it."
              : `If the plugin relies on that, test it with plugspan run --as ${host}.`,
          }
        }
      }
    }
  },
} satisfies Rule
