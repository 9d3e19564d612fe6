import type { Rule } from "../rule.ts"

export default {
  id: "syntax",
  severity: "error",
  summary: "A source file, config or package.json cannot be read or parsed",
  *check({ sources, modules }) {
    const unparsed = modules.flatMap((source) =>
      source.error ? { at: { source, ...source.error }, cause: source.error.message } : [],
    )
    for (const { at, cause } of [...sources.unreadable, ...unparsed]) {
      yield {
        at,
        message: cause,
        consequence: "OpenCode cannot load the file, and no other rule has checked it.",
        fix: "Correct the file, then lint it again.",
      }
    }
  },
} satisfies Rule
