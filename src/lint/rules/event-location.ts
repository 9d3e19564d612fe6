import { V2_EVENTS_WITHOUT_LOCATION } from "../../contract/events.ts"
import type { Rule } from "../rule.ts"
import { holderOf, lastName } from "../syntax/nodes.ts"
import type { Use } from "../syntax/uses.ts"

function looksUpSession({ node, path }: Use): boolean {
  const holder = holderOf(node)
  return (
    path === "event.data.sessionID" &&
    holder?.type === "CallExpression" &&
    /^(has|get|includes|delete)$/.test(lastName(holder.callee) ?? "")
  )
}

export default {
  id: "event-location",
  severity: "warning",
  summary: "OpenCode 2 events are filtered by a `location` that they do not carry",
  *check({ plugins }) {
    for (const plugin of plugins) {
      if (plugin.api !== "v2" || plugin.uses.some(({ path }) => path === "ctx.session.get")) continue
      for (const { uses, types } of plugin.listeners) {
        const filter = uses.find(({ path }) => path === "event.location")
        const type = types.find(({ name }) => V2_EVENTS_WITHOUT_LOCATION.includes(name))
        if (!filter || !type || uses.some(looksUpSession)) continue
        yield {
          at: filter.node,
          message: `"${type.name}" has no location`,
          consequence: "The filter either drops all of these events or lets in those of other projects.",
          fix: "Look up event.data.sessionID with ctx.session.get, and compare that session's location.",
        }
      }
    }
  },
} satisfies Rule
