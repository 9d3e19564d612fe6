import type { AgentInfo, McpAddInput } from "@opencode/client"
import type { Agent, AgentConfig, McpLocalConfig, McpRemoteConfig } from "@opencode-ai/sdk/v2"
import { modelRefToV1, modelRefToV2 } from "./models.ts"
import { permissionsToV1, permissionsToV2, rulesetToV1 } from "./permissions.ts"
import { defined } from "./records.ts"

export type V1Mcp = McpLocalConfig | McpRemoteConfig
export type V2Mcp = McpAddInput["config"]

/** The members of an OpenCode 2 agent that the config sets. Its rules go after those the agent has. */
export function agentToV2(agent: AgentConfig): Partial<AgentInfo> {
  const body = defined({ ...agent.options, temperature: agent.temperature, top_p: agent.top_p })
  return defined({
    model: modelRefToV2(agent.model, agent.variant),
    system: agent.prompt,
    description: agent.description,
    mode: agent.mode,
    hidden: agent.hidden,
    // OpenCode 2 has no theme colours.
    color: agent.color?.startsWith("#") ? agent.color : undefined,
    steps: agent.steps ?? agent.maxSteps,
    request: Object.keys(body).length > 0 ? { settings: {}, headers: {}, body } : undefined,
    permissions: agent.permission && permissionsToV2(agent.permission),
  })
}

export function agentToV1(agent: Partial<AgentInfo>): AgentConfig {
  const { temperature, top_p, ...options } = agent.request?.body ?? {}
  return defined({
    model: agent.model && modelRefToV1(agent.model),
    variant: agent.model?.variant,
    prompt: agent.system,
    description: agent.description,
    mode: agent.mode,
    hidden: agent.hidden,
    color: agent.color,
    steps: agent.steps,
    temperature,
    top_p,
    options: Object.keys(options).length > 0 ? options : undefined,
    permission: agent.permissions && permissionsToV1(agent.permissions),
  })
}

export const BUILTIN_AGENTS = new Set(["build", "plan", "general", "explore", "compaction", "title", "summary"])

/** An agent as OpenCode 1's server lists it. There the name is what addresses an agent. */
export function listedAgentToV1(agent: AgentInfo): Agent {
  const { model: _, permission: __, top_p, options, ...common } = agentToV1(agent)
  return defined({
    ...common,
    name: agent.id,
    mode: agent.mode,
    native: BUILTIN_AGENTS.has(agent.id),
    model: agent.model && { providerID: agent.model.providerID, modelID: agent.model.id },
    topP: top_p,
    options: options ?? {},
    permission: rulesetToV1(agent.permissions),
  })
}

export function mcpToV2(server: V1Mcp): V2Mcp {
  const { enabled, timeout } = server
  const common = {
    disabled: enabled === undefined ? undefined : !enabled,
    timeout: timeout === undefined ? undefined : { startup: timeout, catalog: timeout, execution: timeout },
  }
  if (server.type === "local") {
    const { type, command, cwd, environment } = server
    return defined({ type, command, cwd, environment, ...common })
  }
  const { type, url, headers } = server
  const oauth =
    server.oauth &&
    defined({
      client_id: server.oauth.clientId,
      client_secret: server.oauth.clientSecret,
      scope: server.oauth.scope,
      callback_port: server.oauth.callbackPort,
      redirect_uri: server.oauth.redirectUri,
    })
  return defined({ type, url, headers, oauth, ...common })
}

export function mcpToV1(server: V2Mcp): V1Mcp {
  const timeouts = Object.values(server.timeout ?? {})
  const common = {
    enabled: server.disabled === undefined ? undefined : !server.disabled,
    // OpenCode 1 has one limit for all three phases.
    timeout: timeouts.length > 0 ? Math.max(...timeouts) : undefined,
  }
  if (server.type === "local") {
    const { type, command, cwd, environment } = server
    return defined({ type, command: [...command], cwd, environment, ...common })
  }
  const { type, url, headers } = server
  const oauth =
    server.oauth &&
    defined({
      clientId: server.oauth.client_id,
      clientSecret: server.oauth.client_secret,
      scope: server.oauth.scope,
      callbackPort: server.oauth.callback_port,
      redirectUri: server.oauth.redirect_uri,
    })
  return defined({ type, url, headers, oauth, ...common })
}
