import type { Fault, Rule } from "../rule.ts"
import { holderOf } from "../syntax/nodes.ts"
import { isTested, keyNode, type Use } from "../syntax/uses.ts"

const FROM_FACTORY = "Take it from the factory's parameter."
const MISSING = {
  v1Tool: new Map(["client", "$", "project"].map((name) => [name, FROM_FACTORY])),
  v2Tool: new Map([
    ["abort", "Use context.signal."],
    ["ask", "Use ctx.permission.assert."],
    ["directory", "Use ctx.location.directory."],
    ["client", "Use the domains of setup's ctx."],
    ["$", "Use node:child_process."],
  ]),
  v1: new Map([
    ["app", "Use client.app."],
    ["config", "Read it in the config hook."],
    ["options", "Options are the factory's second parameter."],
    ["location", "Use directory."],
  ]),
  v2: new Map([
    ["client", "Use the domains of ctx, such as ctx.session."],
    ["$", "Use node:child_process."],
    ["config", "Use ctx.options, or a domain's transform."],
    ["directory", "Use ctx.location.directory."],
  ]),
}

function* missing(owner: string, uses: readonly Use[], advice: Map<string, string>): Iterable<Fault> {
  for (const use of uses) {
    const name = use.path.slice(use.path.indexOf(".") + 1)
    const fix = advice.get(name)
    const at = fix && keyNode(use)
    if (!at || use.shared) continue
    // It matters only where the plugin relies on the value: `ctx.config?.x` and `ctx.client ?? other` do not.
    const same = uses.filter(({ path }) => path === use.path)
    const isReliedOn =
      !same.some(isTested) &&
      same.some(({ node }) => /^(TaggedTemplate|Member|Call)Expression$/.test(holderOf(node)?.type ?? ""))
    if (isReliedOn)
      yield { at, message: `${owner} has no ${name}`, consequence: "It is undefined, so using it throws.", fix }
  }
}

export default {
  id: "missing-context",
  severity: "error",
  summary: "A tool or plugin takes from its context something that is not there, such as a tool's `client`",
  *check({ tools, plugins }) {
    for (const { api, uses } of tools)
      if (uses.length > 0) yield* missing("A tool's context", uses, MISSING[`${api}Tool`])
    for (const { api, uses } of plugins)
      yield* missing(api === "v1" ? "OpenCode 1's input" : "OpenCode 2's ctx", uses, MISSING[api])
  },
} satisfies Rule
