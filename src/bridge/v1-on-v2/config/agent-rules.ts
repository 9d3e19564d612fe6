import { homedir } from "node:os"
import { isDeepStrictEqual } from "node:util"
import type { AgentInfo, PermissionRule } from "@opencode/client"
import type { PermissionConfig } from "@opencode-ai/sdk/v2"
import { matchesWildcard } from "../../../contract/wildcard.ts"
import { actionOf, permissionsToV2 } from "../../../translate/permissions.ts"
import type { ConfigChange } from "./change.ts"

type Switch = [tool: string, on: boolean]

const denied = (tool: string): PermissionRule => ({ action: actionOf(tool), resource: "*", effect: "deny" })

/** The last match wins, so repeating a list from its first difference on gives the new list's decisions. */
function newRules(before: PermissionConfig | undefined, after: PermissionConfig | undefined): PermissionRule[] {
  const old = permissionsToV2(before)
  const rules = permissionsToV2(after)
  const first = rules.findIndex((rule, at) => !isDeepStrictEqual(rule, old[at]))
  return rules
    .slice(first < 0 ? rules.length : first)
    .map((rule) => ({ ...rule, resource: rule.resource.replace(/^(~|\$HOME)(?=\/|$)/, homedir) }))
}

/** OpenCode 2 has applied the user's switches already. */
function newSwitches(before: Record<string, boolean> = {}, after: Record<string, boolean> = {}): Switch[] {
  return Object.entries(after).filter(([tool, on]) => before[tool] !== on)
}

/** Switching a tool on brings back the rules that it had. It must not turn the user's "ask" into "allow". */
function rulesOfSwitch([tool, on]: Switch, unswitched: readonly PermissionRule[]): PermissionRule[] {
  if (!on) return [denied(tool)]
  const action = actionOf(tool)
  return unswitched.flatMap((rule) => {
    if (matchesWildcard(action, rule.action)) return [{ ...rule, action }]
    return matchesWildcard(rule.action, action) ? [rule] : []
  })
}

/** The rules to put after those that OpenCode 2 gave the agent. As on OpenCode 1, the agent's own rules come last. */
export function rulesFor({ before, after }: ConfigChange, agent: AgentInfo): PermissionRule[] {
  const [old, own] = [before.agent?.[agent.id], after.agent?.[agent.id]]
  const general = newRules(before.permission, after.permission)
  const unswitched = [...agent.permissions, ...general]
  const switches = [...newSwitches(before.tools, after.tools), ...newSwitches(old?.tools, own?.tools)]
  const shared = [...general, ...switches.flatMap((each) => rulesOfSwitch(each, unswitched))]
  const primaryOnly = agent.mode === "subagent" ? (after.experimental?.primary_tools ?? []) : []
  return [
    ...shared,
    ...newRules(shared.length > 0 ? undefined : old?.permission, own?.permission),
    ...primaryOnly.map(denied),
  ]
}
