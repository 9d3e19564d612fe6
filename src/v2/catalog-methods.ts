import type { ModelInfo } from "@opencode/client"
import type { Methods } from "./host.ts"
import type { V2Runtime } from "./runtime.ts"

export function found<Value>(value: Value | undefined, what: string, id: string): Value {
  if (value === undefined) throw new Error(`${what} not found: ${id}`)
  return value
}

/** The methods that list agents, commands and the rest, answered from the catalogs alone. */
export function catalogMethods(runtime: V2Runtime): Methods {
  const { catalogs } = runtime
  const answer = (data: unknown): unknown => runtime.located(structuredClone(data))
  const models = (): ModelInfo[] =>
    [...catalogs.get("model").records.values()]
      .flatMap((record) => [...record.models.values()])
      .filter((model) => model.enabled)
  return {
    "agent.list": () => answer([...catalogs.get("agent").agents.values()]),
    "agent.get": ({ agentID }: { agentID: string }) =>
      answer(found(catalogs.get("agent").agents.get(agentID), "Agent", agentID)),
    "command.list": () =>
      answer(Array.from(catalogs.get("command").values(), ({ name, description }) => ({ name, description }))),
    "skill.list": () => answer([...catalogs.get("skill").values()]),
    "mcp.list": () =>
      answer(
        Array.from(catalogs.get("mcp"), ([name, { disabled }]) => ({
          name,
          status: { status: disabled ? "disabled" : "pending" },
        })),
      ),
    "provider.list": () => answer(Array.from(catalogs.get("provider").values(), ({ provider }) => provider)),
    "provider.get": ({ providerID }: { providerID: string }) =>
      answer(found(catalogs.get("provider").get(providerID)?.provider, "Provider", providerID)),
    "model.list": () => answer(models()),
    "model.default"() {
      const chosen = catalogs.get("model").default
      const all = models()
      return answer(
        all.find(({ providerID, id }) => providerID === chosen?.providerID && id === chosen.modelID) ?? all[0],
      )
    },
  }
}
