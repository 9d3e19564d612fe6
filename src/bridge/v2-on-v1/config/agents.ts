import type { AgentInfo, PermissionRule } from "@opencode/client"
import type { AgentConfig, Config } from "@opencode-ai/sdk/v2"
import type * as V1 from "../../../contract/v1.ts"
import { agentToV1 } from "../../../translate/config.ts"
import { permissionsToV1, permissionsToV2 } from "../../../translate/permissions.ts"
import { merged } from "../../../translate/records.ts"
import { blankAgent, type Editors } from "../../../v2/editors.ts"
import type { Bridge } from "../bridge.ts"
import { changesFrom } from "./changes.ts"

const BUILT_IN: Record<string, Partial<AgentInfo>> = {
  build: { name: "Build" },
  plan: { name: "Plan" },
  general: { name: "General", mode: "subagent" },
  explore: { name: "Explore", mode: "subagent" },
  compaction: { name: "Compaction", hidden: true },
  title: { name: "Title", hidden: true },
  summary: { name: "Summary", hidden: true },
}

export function seedAgents(editor: Editors["agent"]): void {
  for (const [id, traits] of Object.entries(BUILT_IN)) editor.update(id, (agent) => Object.assign(agent, traits))
}

/** The rules after those that the agent began with, which OpenCode 1 has in its own form. */
function addedRules(rules: readonly PermissionRule[], before: readonly PermissionRule[]): readonly PermissionRule[] {
  const differs = rules.findIndex((rule, at) => JSON.stringify(rule) !== JSON.stringify(before[at]))
  return differs < 0 ? [] : rules.slice(differs)
}

export function applyAgents({ runtime: { catalogs } }: Bridge, target: V1.Config): void {
  const config = target as Config
  const seeded = catalogs.seeded("agent").agents
  const { agents, default: preferred } = catalogs.get("agent")
  const entries = { ...config.agent }

  for (const id of seeded.keys()) if (!agents.has(id)) entries[id] ??= { disable: true }
  for (const [id, agent] of agents) {
    const before = seeded.get(id) ?? blankAgent(id)
    const { permissions: _, ...changes } = changesFrom(before, agent)
    const rules = addedRules(agent.permissions, before.permissions)
    const own: AgentConfig = agentToV1({
      ...changes,
      ...(agent.model && { model: agent.model }),
      ...(!seeded.has(id) && { mode: agent.mode }),
    })
    if (Object.keys(own).length === 0 && rules.length === 0) continue
    const users = entries[id]
    // On OpenCode 1 an agent's rules come after the user's general ones, which must still have the last word.
    const all = [...rules, ...permissionsToV2(config.permission), ...permissionsToV2(users?.permission)]
    entries[id] = { ...merged(own, users), ...(rules.length > 0 && { permission: permissionsToV1(all) }) }
  }
  config.agent = entries
  // OpenCode 1 refuses every prompt if the default is an agent that cannot be chosen.
  const chosen = agents.get(preferred ?? "")
  if (chosen && chosen.mode !== "subagent" && !chosen.hidden && !entries[chosen.id]?.disable)
    config.default_agent ??= preferred
}
