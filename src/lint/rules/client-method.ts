import { closestName } from "../../contract/spelling.ts"
import { CLIENT_METHODS, clientUses } from "../model/client.ts"
import type { Fault, Rule } from "../rule.ts"
import { callOf } from "../syntax/nodes.ts"
import { isTested, type Use } from "../syntax/uses.ts"

const INSTEAD = new Map([
  ["message.list", "Call client.session.messages({ path: { id } })."],
  ["registerTool", "Return the tool from the factory, under the tool key."],
  ["permission.reply", "Call client.postSessionIdPermissionsPermissionId()."],
  ["session.chat", "Call client.session.prompt()."],
])

const exists = (name: string): boolean => [...CLIENT_METHODS].some((method) => `${method}.`.startsWith(`${name}.`))

function isUnknownCall({ node, path }: Use): boolean {
  const method = path.slice("client.".length)
  if (CLIENT_METHODS.has(method) || !callOf(node)) return false
  return !CLIENT_METHODS.has(method.replace(/\.(bind|call|apply)$/, "")) && !/\(\)|(^|\.)_|^$/.test(method)
}

function* faultsIn(uses: readonly Use[]): Iterable<Fault> {
  const unknown = uses.filter(isUnknownCall)
  if (unknown.length === 0) return
  // A plugin that tests for a method first is prepared for a client without it.
  const tested = uses.filter(
    (use) => use.path !== "client" && isTested(use) && !exists(use.path.slice("client.".length)),
  )
  for (const { node, path } of unknown) {
    if (tested.some((test) => `${path}.`.startsWith(`${test.path}.`))) continue
    const method = path.slice("client.".length)
    const close = closestName(method, [...CLIENT_METHODS])
    yield {
      at: node,
      message: `OpenCode 1's client has no ${method}()`,
      consequence: "The call throws a TypeError.",
      fix:
        INSTEAD.get(method) ??
        (close ? `Call client.${close}().` : "See the methods of OpencodeClient in @opencode-ai/sdk."),
    }
  }
}

export default {
  id: "client-method",
  severity: "error",
  summary: "A plugin calls a method that OpenCode 1's `client` does not have",
  *check(survey) {
    for (const uses of clientUses(survey)) yield* faultsIn(uses)
  },
} satisfies Rule
