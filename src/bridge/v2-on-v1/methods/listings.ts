// Agents, commands, skills, MCP servers, providers and models, as OpenCode 1 has them after every transform.
import type { AgentInfo, ModelInfo } from "@opencode/client"
import type { Agent } from "@opencode-ai/sdk/v2"
import type * as V1 from "../../../contract/v1.ts"
import { agentToV2 } from "../../../translate/config.ts"
import { modelRefToV2, modelToV2, providerToV2 } from "../../../translate/models.ts"
import { rulesetToV2 } from "../../../translate/permissions.ts"
import { defined } from "../../../translate/records.ts"
import { catalogMethods, found } from "../../../v2/catalog-methods.ts"
import { blankAgent } from "../../../v2/editors.ts"
import type { Methods } from "../../../v2/host.ts"
import type { Bridge } from "../bridge.ts"

interface Skill {
  name: string
  description?: string
  location: string
  content: string
}
type Providers = { providers: V1.Provider[]; default: Record<string, string> }

function listedAgentToV2({ name, model, permission, topP, ...common }: Agent): AgentInfo {
  const config = { ...common, top_p: topP, model: model && `${model.providerID}/${model.modelID}` }
  return { ...blankAgent(name), ...agentToV2(config), permissions: rulesetToV2(permission) }
}

export function provideListings(bridge: Bridge): void {
  const { api, runtime, sessions } = bridge
  const providers = (): Promise<Providers> => api("GET", "/config/providers")
  const agents = async (): Promise<AgentInfo[]> => (await sessions.agents()).map(listedAgentToV2)
  const models = async (): Promise<ModelInfo[]> =>
    (await providers()).providers.flatMap((provider) => Object.values(provider.models).map(modelToV2))

  const ownLists: Record<string, (input: never) => Promise<unknown>> = {
    "agent.list": agents,
    "agent.get": async ({ agentID }: { agentID: string }) =>
      found(
        (await agents()).find(({ id }) => id === agentID),
        "Agent",
        agentID,
      ),
    "command.list": async () =>
      (await api<{ name: string; description?: string; source?: string }[]>("GET", "/command"))
        .filter(({ source }) => source !== "skill")
        .map(({ name, description }) => defined({ name, description: description ?? undefined })),
    "skill.list": async () =>
      (await api<Skill[]>("GET", "/skill")).map(({ name, location, ...rest }) => ({
        id: name,
        name,
        path: location,
        ...rest,
      })),
    "mcp.list": async () =>
      Object.entries(await api<Record<string, object>>("GET", "/mcp")).map(([name, status]) => ({ name, status })),
  }
  // During `setup`, OpenCode 2 also lists only its own entries and those of the plugins so far.
  const early = catalogMethods(runtime)
  for (const [path, list] of Object.entries(ownLists)) {
    runtime.host.methods[path] = async (input, caller) =>
      bridge.state === "starting" ? early[path]?.(input, caller) : runtime.located(await list(input))
  }

  const lists: Methods = {
    "provider.list": async () => runtime.located((await providers()).providers.map(providerToV2)),
    "provider.get": async ({ providerID }: { providerID: string }) =>
      runtime.located(
        providerToV2(
          found(
            (await providers()).providers.find(({ id }) => id === providerID),
            "Provider",
            providerID,
          ),
        ),
      ),
    "model.list": async () => runtime.located(await models()),
    async "model.default"() {
      const all = await models()
      const [providerID, id] = Object.entries((await providers()).default)[0] ?? []
      const chosen = modelRefToV2(bridge.config.model) ?? { providerID, id }
      return runtime.located(all.find((model) => model.providerID === chosen.providerID && model.id === chosen.id))
    },
  }
  bridge.provide(lists)
}
