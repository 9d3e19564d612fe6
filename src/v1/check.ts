import { V1_HOOKS } from "../contract/hooks.ts"
import type * as V1 from "../contract/v1.ts"

const OBJECT_HOOKS = new Set(["tool", "auth", "provider"])
const KNOWN = new Set<string>(V1_HOOKS)

/**
 * The usable hooks in what a factory returned. Every exported function is called as a factory, so among several
 * exports, one that returns no hooks is a helper and no fault.
 */
export function checkedHooks(
  value: unknown,
  isOnlyExport: boolean,
  report: (cause: string) => void,
): V1.Hooks | undefined {
  if (typeof value !== "object" || value === null) {
    if (isOnlyExport) report(`it returned ${value === null ? "null" : typeof value} instead of an object of hooks`)
    return undefined
  }
  const members = Object.entries(value).filter(([, member]) => member != null && member !== false)
  if (!isOnlyExport && !V1_HOOKS.some((name) => name in value)) return undefined

  const dead = members.filter(([name, member]) => !KNOWN.has(name) && typeof member === "function")
  if (dead.length > 0) report(`no OpenCode calls a hook named ${dead.map(([name]) => `"${name}"`).join(" or ")}`)

  const kindOf = (name: string): string => (OBJECT_HOOKS.has(name) ? "object" : "function")
  const unusable = members.filter(([name, member]) => KNOWN.has(name) && typeof member !== kindOf(name))
  for (const [name] of unusable) report(`its "${name}" hook is no ${kindOf(name)}`)
  if (unusable.length === 0) return value
  return { ...value, ...Object.fromEntries(unusable.map(([name]) => [name, undefined])) }
}
