import type { AgentInfo, PermissionRule } from "@opencode/client"
import type { Generation } from "../contract/plugins.ts"
import type * as V1 from "../contract/v1.ts"
import { agentToV2, type V2Mcp } from "../translate/config.ts"
import { permissionsToV2 } from "../translate/permissions.ts"
import { blankAgent } from "../v2/editors.ts"

/** The merged config. OpenCode 2 reads keys of its own beside OpenCode 1's. */
export type Config = V1.Config & {
  default_agent?: string
  permissions?: PermissionRule[]
  agents?: Record<string, Partial<AgentInfo> & { disabled?: boolean }>
  mcp?: { servers?: Record<string, V2Mcp> }
  commands?: V1.Config["command"]
}

export interface AgentEditor {
  list(): AgentInfo[]
  /** Creates the agent if there is none. */
  update(id: string, change: (agent: AgentInfo) => void): void
  remove(id: string): void
}

const SECRETS = { "*": "allow", "*.env": "ask", "*.env.*": "ask", "*.env.example": "allow" } as const
const LOOKING = {
  grep: "allow",
  glob: "allow",
  bash: "allow",
  webfetch: "allow",
  websearch: "allow",
  read: SECRETS,
} as const
const HELPER = { mode: "primary", hidden: true, permission: { "*": "deny" } } as const

const BUILT_IN: Record<string, Parameters<typeof agentToV2>[0]> = {
  build: { mode: "primary", description: "The default agent.", permission: { question: "allow" } },
  plan: { mode: "primary", description: "Plans, and edits nothing.", permission: { question: "allow", edit: "deny" } },
  general: {
    mode: "subagent",
    description: "Does tasks of several steps.",
    permission: { question: "deny", todowrite: "deny", task: "deny" },
  },
  explore: { mode: "subagent", description: "Searches the code.", permission: { "*": "deny", ...LOOKING } },
  compaction: { ...HELPER, prompt: "Condense the conversation." },
  title: { ...HELPER, prompt: "Name the conversation." },
  summary: HELPER,
}

export function defaultRules(as: Generation): PermissionRule[] {
  return permissionsToV2({
    "*": "allow",
    ...(as === "v1" && { external_directory: "ask", question: "deny" }),
    read: SECRETS,
  })
}

function apply(agent: AgentInfo, { permissions = [], ...rest }: Partial<AgentInfo>): void {
  Object.assign(agent, rest, { permissions: [...agent.permissions, ...permissions] })
}

export function addBuiltInAgents(editor: AgentEditor, as: Generation): void {
  for (const [id, settings] of Object.entries(BUILT_IN))
    editor.update(id, (agent) => apply(Object.assign(agent, { permissions: defaultRules(as) }), agentToV2(settings)))
}

/** The user's rules for all agents come first, so that an agent's own rules outrank them. */
export function addConfiguredAgents(editor: AgentEditor, as: Generation, config: Config): void {
  const native = as === "v2" ? config : {}
  const shared = permissionsToV2(config.permission as never).concat(native.permissions ?? [])
  const known = new Set(editor.list().map(({ id }) => id))
  const configured = [
    ...Object.entries(config.agent ?? {}).map(
      ([id, agent]) => [id, { ...agentToV2(agent as never), disabled: agent?.disable }] as const,
    ),
    ...Object.entries(native.agents ?? {}),
  ]
  for (const [id] of configured)
    if (!known.has(id))
      editor.update(id, (agent) => Object.assign(agent, { mode: "all", permissions: defaultRules(as) }))
  for (const agent of editor.list()) apply(agent, { permissions: shared })
  for (const [id, { disabled, ...settings }] of configured) {
    if (disabled) editor.remove(id)
    else editor.update(id, (agent) => apply(agent, settings))
  }
}

/** OpenCode 1's agents, which follow from the config alone. */
export function agentsOfV1(config: Config): Map<string, AgentInfo> {
  const agents = new Map<string, AgentInfo>()
  const editor: AgentEditor = {
    list: () => [...agents.values()],
    update: (id, change) => change(agents.set(id, agents.get(id) ?? blankAgent(id)).get(id) as AgentInfo),
    remove: (id) => void agents.delete(id),
  }
  addBuiltInAgents(editor, "v1")
  addConfiguredAgents(editor, "v1", config)
  return agents
}

/** Plugins and configs may name an agent by its id or by its name. */
export function findAgent(
  agents: ReadonlyMap<string, AgentInfo>,
  wanted: string | undefined,
  preferred = "build",
): AgentInfo {
  const all = [...agents.values()]
  const name = wanted ?? preferred
  const named = agents.get(name) ?? all.find((agent) => agent.name === name)
  const agent = named ?? (wanted ? undefined : all.find(({ mode, hidden }) => mode !== "subagent" && !hidden))
  if (!agent) throw new Error(`Agent not found: "${name}"`)
  return agent
}
