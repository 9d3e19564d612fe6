import type { AgentInfo, PermissionRule } from "@opencode/client"
import type { AgentConfig, Config, PermissionConfig } from "@opencode-ai/sdk/v2"
import { isRecord } from "../contract/record.ts"
import { agentToV1, mcpToV1, type V2Mcp } from "./config.ts"
import { modelRefToV2 } from "./models.ts"
import { actionOf, permissionsToV1 } from "./permissions.ts"
import { defined, mapValues, merged } from "./records.ts"
import { toolsInto } from "./tools.ts"

type Rules = Exclude<PermissionConfig, string>
type Selection = string | { providerID: string; model: string; variant?: string }
type V2Agent = Omit<Partial<AgentInfo>, "model"> & { model?: Selection; disabled?: boolean }

/** The keys of OpenCode 2's config that have a counterpart in OpenCode 1's. */
interface V2Keys {
  agents?: Record<string, V2Agent>
  commands?: Config["command"]
  permissions?: PermissionRule[]
}

const AGENT_KEYS = new Set(
  "name model variant prompt description temperature top_p mode hidden color steps maxSteps options permission disable tools".split(
    " ",
  ),
)

function selectionToV1(selection: Selection | undefined): { model?: string; variant?: string } {
  if (isRecord(selection))
    return defined({ model: `${selection.providerID}/${selection.model}`, variant: selection.variant })
  const [model, variant] = typeof selection === "string" ? selection.split("#") : []
  return defined({ model, variant })
}

/** OpenCode 1 turns tool switches into rules, which the stated rules overrule. */
function rulesOf(tools: Record<string, boolean> | undefined, stated: PermissionConfig = {}): Rules {
  const switches = Object.entries(tools ?? {}).map(([tool, on]) => [
    toolsInto.v1.permission(actionOf(tool)),
    on ? "allow" : "deny",
  ])
  return merged<Rules>(Object.fromEntries(switches), typeof stated === "string" ? { "*": stated } : stated)
}

function fromV2Agent({ model: selection, disabled, ...agent }: V2Agent): AgentConfig {
  const { model, variant } = selectionToV1(selection)
  return defined({ ...agentToV1({ ...agent, model: modelRefToV2(model, variant) }), disable: disabled })
}

function completeAgent(stated: AgentConfig): AgentConfig {
  const isV2 = ["permissions", "request", "system", "disabled"].some((key) => key in stated)
  const agent = isV2 ? { ...defined({ prompt: stated.prompt }), ...fromV2Agent(stated as V2Agent) } : stated
  const unknown = Object.entries(agent).filter(([key]) => !AGENT_KEYS.has(key))
  const options = { ...agent.options, ...Object.fromEntries(unknown) }
  return defined({
    ...agent,
    options,
    permission: rulesOf(agent.tools, agent.permission),
    steps: agent.steps ?? agent.maxSteps,
  })
}

function completeCommand({
  subagent,
  ...command
}: NonNullable<Config["command"]>[string] & { subagent?: boolean }): typeof command {
  return defined({ ...command, ...selectionToV1(command.model), subtask: subagent ?? command.subtask })
}

function serversOf(mcp: Record<string, unknown>): Config["mcp"] {
  const isV2Key = (key: string): boolean =>
    ["servers", "timeout"].includes(key) && !(isRecord(mcp[key]) && "type" in mcp[key])
  const servers = isV2Key("servers") ? mapValues(mcp.servers as Record<string, V2Mcp>, mcpToV1) : {}
  return { ...Object.fromEntries(Object.entries(mcp).filter(([key]) => !isV2Key(key))), ...servers } as Config["mcp"]
}

const entriesOf = <Entry>(record: Record<string, Entry | undefined> | undefined): Record<string, Entry> =>
  Object.fromEntries(Object.entries(record ?? {}).filter(([, entry]) => isRecord(entry))) as Record<string, Entry>

/** The user's merged config as OpenCode 1 shows it to plugins, whichever generation's keys it was written with. */
export function userConfigToV1({ agents, commands, permissions, ...config }: Config & V2Keys): Config {
  const modes = mapValues(entriesOf(config.mode), (agent): AgentConfig => ({ ...agent, mode: "primary" }))
  const agent = merged(merged(entriesOf(config.agent), modes), mapValues(entriesOf(agents), fromV2Agent))
  const rules = {
    ...rulesOf(config.tools, config.permission),
    ...(Array.isArray(permissions) && permissionsToV1(permissions)),
  }
  const sources = Array.isArray(config.skills) ? (config.skills as string[]) : undefined
  const isUrl = (source: string): boolean => /^https?:\/\//.test(source)
  return defined({
    ...config,
    model: selectionToV1(config.model).model,
    agent: mapValues(agent, completeAgent),
    command: mapValues(entriesOf({ ...config.command, ...commands }), completeCommand),
    permission: Object.keys(rules).length > 0 ? rules : undefined,
    mcp: config.mcp && serversOf(config.mcp),
    skills: sources
      ? { paths: sources.filter((source) => !isUrl(source)), urls: sources.filter(isUrl) }
      : config.skills,
  })
}
