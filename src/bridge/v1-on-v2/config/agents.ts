import type { AgentInfo } from "@opencode/client"
import type { AgentConfig } from "@opencode-ai/sdk/v2"
import { agentToV2, BUILTIN_AGENTS } from "../../../translate/config.ts"
import { modelRefToV2 } from "../../../translate/models.ts"
import { defined } from "../../../translate/records.ts"
import type { Bridge } from "../bridge.ts"
import { catalogOf } from "../provider/catalog.ts"
import { rulesFor } from "./agent-rules.ts"
import { changedKeys, type ConfigChange } from "./change.ts"
import { transform, transformLast } from "../transform.ts"

type Agents = ReadonlyMap<string, AgentConfig>

/** OpenCode 2 keeps an agent's temperature and options, but does not send them. */
async function sendRequestSettings(bridge: Bridge, agents: Agents): Promise<void> {
  const tuned = new Map([...agents].filter(([, agent]) => agentToV2(agent).request))
  if (tuned.size === 0) return
  await bridge.ctx.session.hook("context", async (request) => {
    const agent = tuned.get(request.agent)
    if (!agent) return
    const { model } = await catalogOf(bridge).describe(request.model)
    const temperature = model.capabilities.temperature ? agent.temperature : undefined
    Object.assign(request.options, structuredClone(agent.options), defined({ temperature, topP: agent.top_p }))
  })
}

/** Agents, the default agent, the small model, permissions and tool switches: all are agents' members on OpenCode 2. */
export async function applyAgents(bridge: Bridge, change: ConfigChange): Promise<void> {
  const { before, after, touches } = change
  const names = changedKeys(before.agent, after.agent)
  const isGone = (name: string): boolean =>
    after.agent?.[name]?.disable ?? !(after.agent?.[name] || BUILTIN_AGENTS.has(name))
  const agents: Agents = new Map(names.filter((name) => !isGone(name)).map((name) => [name, after.agent?.[name] ?? {}]))

  // An agent that exists this early gets the user's permission rules from OpenCode 2.
  await transform(bridge, bridge.ctx.agent, (editor) => {
    for (const name of agents.keys()) if (!editor.get(name)) editor.update(name, (agent) => void (agent.mode = "all"))
  })
  await transformLast(bridge, bridge.ctx.agent, (editor) => {
    for (const name of names.filter(isGone)) editor.remove(name)
    const small = touches("small_model") && modelRefToV2(after.small_model)
    if (small) Object.assign(editor.get("title") ?? {}, { model: small })
    for (const [name, config] of agents) {
      const agent = editor.get(name)
      const { permissions: _, ...members } = agentToV2(config)
      if (agent) Object.assign(agent, members, defined({ name: config.name }))
      else change.refuse(["agent", name], "your config disables this agent")
    }
    for (const agent of editor.list()) agent.permissions.push(...rulesFor(change, agent as AgentInfo))
    if (!touches("default_agent")) return
    editor.default(after.default_agent)
    const chosen = after.default_agent && editor.get(after.default_agent)
    if (after.default_agent && (!chosen || chosen.hidden || chosen.mode === "subagent"))
      change.refuse(["default_agent"], `"${after.default_agent}" is not a visible primary agent`)
  })
  await sendRequestSettings(bridge, agents)
}
