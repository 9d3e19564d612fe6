import type { PermissionRule } from "@opencode/client"
import type { PermissionConfig, PermissionRule as V1Rule } from "@opencode-ai/sdk/v2"
import { toolsInto } from "./tools.ts"

type Effect = PermissionRule["effect"]

const EDITING_TOOLS = new Set(["write", "patch", "apply_patch"])

/** The OpenCode 2 action that an OpenCode 1 permission or tool name stands for. */
export function actionOf(name: string): string {
  return EDITING_TOOLS.has(name) ? "edit" : toolsInto.v2.permission(name)
}

/** In both forms the last match wins. */
export function permissionsToV2(config: PermissionConfig | undefined): PermissionRule[] {
  const byName = typeof config === "string" ? { "*": config } : (config ?? {})
  return Object.entries(byName).flatMap(([name, rule]) =>
    Object.entries(typeof rule === "string" ? { "*": rule } : (rule ?? {})).map(([resource, effect]) => ({
      action: actionOf(name),
      resource,
      effect,
    })),
  )
}

/**
 * OpenCode 1's config holds each name once, so a name that recurs moves to the place of its last rule.
 * That changes a decision only where a wildcard name between the two overrules the earlier rule.
 */
export function permissionsToV1(rules: readonly PermissionRule[]): Exclude<PermissionConfig, string> {
  const byName = new Map<string, Map<string, Effect>>()
  for (const { action, resource, effect } of rules) {
    if (action === "*" && resource === "*") byName.clear()
    const name = toolsInto.v1.permission(action)
    const patterns = (resource !== "*" && byName.get(name)) || new Map<string, Effect>()
    patterns.delete(resource)
    byName.delete(name)
    byName.set(name, patterns.set(resource, effect))
  }
  return Object.fromEntries(
    Array.from(byName, ([name, patterns]) => [
      name,
      (patterns.size === 1 && patterns.get("*")) || Object.fromEntries(patterns),
    ]),
  )
}

/** The list form, which OpenCode 1's server uses for agents and sessions. */
export function rulesetToV1(rules: readonly PermissionRule[]): V1Rule[] {
  return rules.map(({ action, resource, effect }) => ({
    permission: toolsInto.v1.permission(action),
    pattern: resource,
    action: effect,
  }))
}

export function rulesetToV2(rules: readonly V1Rule[]): PermissionRule[] {
  return rules.map(({ permission, pattern, action }) => ({
    action: actionOf(permission),
    resource: pattern,
    effect: action,
  }))
}
