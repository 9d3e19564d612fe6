import type { PermissionRule } from "@opencode/client"
import { matchesWildcard } from "../contract/wildcard.ts"

export type Effect = PermissionRule["effect"]

const slashed = (text: string): string => text.replaceAll("\\", "/")

/** `git *` also covers a bare `git`. */
function covers(pattern: string, text: string): boolean {
  if (pattern === "*" || pattern === text) return true
  if (!/[*?\\]/.test(pattern)) return pattern === slashed(text)
  return (
    matchesWildcard(slashed(text), slashed(pattern)) || (pattern.endsWith(" *") && covers(pattern.slice(0, -2), text))
  )
}

/** The last matching rule decides each resource, and the strictest resource decides the request. */
export function effectOf(rules: readonly PermissionRule[], action: string, resources: readonly string[]): Effect {
  const relevant = rules.filter((rule) => covers(rule.action, action))
  const effects = resources.map(
    (resource) => relevant.findLast((rule) => covers(rule.resource, resource))?.effect ?? "ask",
  )
  return effects.includes("deny") ? "deny" : effects.includes("ask") ? "ask" : "allow"
}

/** A tool whose action is wholly denied is not offered. */
export function isWhollyDenied(rules: readonly PermissionRule[], action: string): boolean {
  const last = rules.findLast((rule) => covers(rule.action, action))
  return last?.resource === "*" && last.effect === "deny"
}
