import type { Rule } from "../rule.ts"

export default {
  id: "syntax",
  severity: "error",
  summary: "A source file, config or package.json cannot be read or parsed",
  *check({ unreadable }) {
    for (const { at, cause } of unreadable) {
      yield {
        at,
        message: cause,
        consequence: "OpenCode cannot load the file, and no other rule has checked it.",
        fix: "Correct the file, then lint it again.",
      }
    }
  },
} satisfies Rule
