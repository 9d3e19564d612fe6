import type { Rule } from "../rule.ts"

export default {
  id: "permission-ask",
  severity: "error",
  summary: "A plugin relies on the `permission.ask` hook",
  *check({ hooks }) {
    for (const { api, name, at } of hooks) {
      if (api !== "v1" || name !== "permission.ask") continue
      yield {
        at,
        message: 'OpenCode 1 declares "permission.ask" and never calls it',
        consequence: "On OpenCode 1 it allows and denies nothing. Only on OpenCode 2, through plugspan, does it run.",
        fix: 'To block a call, throw in "tool.execute.before". To answer a request, reply to the permission.asked event.',
      }
    }
  },
} satisfies Rule
