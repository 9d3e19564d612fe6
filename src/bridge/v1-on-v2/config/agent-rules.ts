import { homedir } from "node:os"
import { isDeepStrictEqual } from "node:util"
import type { AgentInfo, PermissionRule } from "@opencode/client"
import type { Config } from "@opencode-ai/sdk/v2"
import { matchesWildcard } from "../../../contract/wildcard.ts"
import { actionOf, permissionsToV2 } from "../../../translate/permissions.ts"
import type { ConfigChange } from "./change.ts"

function configuredRules(config: Config, agent: string): PermissionRule[] {
  return [...permissionsToV2(config.permission), ...permissionsToV2(config.agent?.[agent]?.permission)]
}

/** The last match wins, so repeating the list from its first difference on gives the new list's decisions. */
function newRules({ before, after }: ConfigChange, agent: string): PermissionRule[] {
  const old = configuredRules(before, agent)
  const rules = configuredRules(after, agent)
  const first = rules.findIndex((rule, at) => !isDeepStrictEqual(rule, old[at]))
  return rules
    .slice(first < 0 ? rules.length : first)
    .map((rule) => ({ ...rule, resource: rule.resource.replace(/^(~|\$HOME)(?=\/|$)/, homedir) }))
}

function newSwitches({ before, after }: ConfigChange, agent: AgentInfo): [tool: string, on: boolean][] {
  const switches = (config: Config): Record<string, boolean> => ({
    ...config.tools,
    ...config.agent?.[agent.id]?.tools,
  })
  const primaryOnly = agent.mode === "subagent" ? (after.experimental?.primary_tools ?? []) : []
  if (isDeepStrictEqual(switches(before), switches(after)) && primaryOnly.length === 0) return []
  const own = after.agent?.[agent.id]?.tools ?? {}
  // OpenCode has applied the user's switches, and the user's rules may overrule them.
  const added = Object.entries(after.tools ?? {}).filter(([tool, on]) => before.tools?.[tool] !== on)
  const ownAdded = Object.entries(own).filter(([tool, on]) => on || before.agent?.[agent.id]?.tools?.[tool] !== on)
  return [...added, ...ownAdded, ...primaryOnly.map((tool): [string, boolean] => [tool, false])]
}

/** The rules to put after those that OpenCode 2 gave the agent. */
export function rulesFor(change: ConfigChange, agent: AgentInfo): PermissionRule[] {
  const added = newRules(change, agent.id)
  const unswitched = [...agent.permissions, ...added]
  const switched = newSwitches(change, agent).flatMap(([tool, on]): PermissionRule[] => {
    const action = actionOf(tool)
    if (!on) return [{ action, resource: "*", effect: "deny" }]
    // Switching a tool on brings back its rules. It must not turn the user's "ask" into "allow".
    return unswitched.flatMap((rule) => {
      if (matchesWildcard(action, rule.action)) return [{ ...rule, action }]
      return matchesWildcard(rule.action, action) ? [rule] : []
    })
  })
  return [...added, ...switched]
}
