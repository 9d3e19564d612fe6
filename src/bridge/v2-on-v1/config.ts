// The agent, command, skill, MCP, provider and model transforms, written into OpenCode 1's config beneath the user's own.
import type * as V1 from "../../contract/v1.ts"
import { causeOf } from "../../contract/reporter.ts"
import { mcpToV1 } from "../../translate/config.ts"
import { mapValues, merged } from "../../translate/records.ts"
import type { Domain } from "../../v2/catalogs.ts"
import type { Bridge } from "./bridge.ts"
import { commandsToV1 } from "./commands.ts"
import { applyAgents, seedAgents } from "./config/agents.ts"
import { applyProviders, providerSeed } from "./config/providers.ts"
import { applySkills } from "./config/skills.ts"
import { addAskingRule } from "./forced-ask.ts"

type Apply = (bridge: Bridge, config: V1.Config) => unknown

const APPLIERS: [Domain[], Apply][] = [
  [["agent"], applyAgents],
  [["command"], (bridge, config) => (config.command = { ...commandsToV1(bridge), ...config.command })],
  [["skill"], applySkills],
  [
    ["mcp"],
    ({ runtime }, config) =>
      (config.mcp = merged(
        mapValues(Object.fromEntries(runtime.catalogs.get("mcp")), mcpToV1) as V1.Config["mcp"],
        config.mcp,
      )),
  ],
  [["provider", "model"], applyProviders],
]

export function bridgeConfig(bridge: Bridge): void {
  const { runtime } = bridge
  const { catalogs } = runtime
  const applied = new Map<Domain, string>()
  const fingerprint = (domain: Domain): string =>
    JSON.stringify(catalogs.get(domain), (_, value) => (value instanceof Map ? [...value] : value))
  runtime.host.seeds = { ...runtime.host.seeds, agent: seedAgents, provider: providerSeed(bridge) }

  bridge.hooks.config = async (config) => {
    bridge.config = config
    // What was built before the config was known lacks the user's providers.
    catalogs.reload("provider")
    for (const [domains, apply] of APPLIERS) {
      const users = domains.flatMap((domain) => catalogs.users(domain))
      if (users.length === 0) continue
      try {
        await apply(bridge, config)
        for (const domain of domains) applied.set(domain, fingerprint(domain))
      } catch (error) {
        bridge.report(users, `the ${domains.join(" and ")} transforms cannot be applied: ${causeOf(error)}`)
      }
    }
    if (runtime.hooks.has("permission.evaluate")) addAskingRule(config)
    bridge.state = "running"
  }

  const stale = new Set<Domain>()
  function reportStale(): void {
    for (const domain of stale) {
      const users = catalogs.users(domain)
      if (users.length === 0 || applied.get(domain) === fingerprint(domain)) continue
      bridge.report(users, `a change to the ${domain}s has no effect, because OpenCode 1 reads them only at start`)
    }
    stale.clear()
  }
  runtime.onChange((domain) => {
    if (!domain || domain === "tool" || bridge.state !== "running") return
    if (stale.size === 0) setImmediate(reportStale)
    stale.add(domain)
  })
}
