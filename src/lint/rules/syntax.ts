import type { Fault, Rule } from "../rule.ts"

function faultAt<At>(at: At, message: string): Fault<At> {
  return {
    at,
    message,
    consequence: "OpenCode cannot load the file, and no other rule has checked it.",
    fix: "Correct the file, then lint it again.",
  }
}

export default {
  id: "syntax",
  severity: "error",
  summary: "A source file, config or package.json cannot be read or parsed",
  *check({ modules }) {
    for (const source of modules) if (source.error) yield faultAt({ source, ...source.error }, source.error.message)
  },
  *checkProject({ sources }) {
    for (const { at, cause } of sources.unreadable) yield faultAt(at, cause)
  },
} satisfies Rule
