import { clientUses } from "../model/client.ts"
import type { Rule } from "../rule.ts"
import { wrap } from "../syntax/edits.ts"
import { gather } from "../syntax/gather.ts"
import { bare, callOf } from "../syntax/nodes.ts"
import { isData, isPlainObject, membersOf, valuesOf } from "../syntax/values.ts"

const BODY_ONLY = /^client\.(app\.log|tui\.(showToast|appendPrompt|executeCommand)|session\.create)$/
const BY_SESSION =
  /^client\.session\.(get|delete|update|children|todo|fork|abort|diff|summarize|messages?|prompt|promptAsync|command|shell|revert)$/

export default {
  id: "client-body",
  severity: "error",
  summary: "A `client` call passes its fields without `body` or `path`",
  *check(survey) {
    for (const { node, path } of gather(clientUses(survey), (uses) => uses)) {
      const argument = callOf(node)?.arguments[0]
      if (!argument) continue
      const bodyOnly = BODY_ONLY.test(path)
      if (!bodyOnly && !BY_SESSION.test(path)) continue
      const isFlat = valuesOf(argument).every((value) => {
        if (value.type !== "ObjectExpression") return isData(value)
        const keys = membersOf(value).map(({ key }) => key)
        return (
          isPlainObject(value) &&
          keys.length > 0 &&
          !keys.some((key) => (bodyOnly ? /^(body|query|signal|throwOnError)$/.test(key) : key === "path"))
        )
      })
      if (!isFlat) continue
      yield {
        at: node,
        message: `${path}() takes its ${bodyOnly ? "fields under body" : "session under path"}`,
        consequence: "The fields are not sent, and the call does not throw, so it fails unseen.",
        fix: bodyOnly ? `Write ${path}({ body: { … } }).` : `Write ${path}({ path: { id }, body: { … } }).`,
        edits: bodyOnly && bare(argument).type === "ObjectExpression" ? wrap(argument, "{ body: ", " }") : undefined,
      }
    }
  },
} satisfies Rule
