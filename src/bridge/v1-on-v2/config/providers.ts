import { modelRefToV2 } from "../../../translate/models.ts"
import { configureProvider } from "../../../translate/provider-config.ts"
import { merged } from "../../../translate/records.ts"
import type { Bridge } from "../bridge.ts"
import { overrideProviders, type ProviderOverride } from "../provider/configure.ts"
import { PLAIN_HTTP, routeThroughFetch, type Fetch } from "../provider/fetch.ts"
import { addedItems, changedKeys, type ConfigChange } from "./change.ts"
import { transform, transformLast } from "../transform.ts"

/** Makes the providers exist, with a way to connect, before the user's policies are applied. */
async function declare(bridge: Bridge, providers: ReadonlyMap<string, ProviderOverride>): Promise<void> {
  await transform(bridge, bridge.ctx.integration, (editor) => {
    for (const [integrationID, { name, env }] of providers) {
      if (!editor.get(integrationID)) editor.method.update({ integrationID, method: { type: "key", label: "API key" } })
      if (name) editor.update(integrationID, (integration) => void (integration.name = name))
      if (env) editor.method.update({ integrationID, method: { type: "env", names: env } })
    }
  })
  await transform(bridge, bridge.ctx.provider, (editor) => {
    for (const [id, config] of providers) editor.update(id, (provider) => configureProvider(provider, config))
  })
}

async function applyEntries(bridge: Bridge, { before, after }: ConfigChange): Promise<void> {
  const changed = changedKeys(before.provider, after.provider)
  const providers = new Map<string, ProviderOverride>()
  for (const [id, config] of Object.entries(after.provider ?? {})) {
    const ownFetch: unknown = bridge.config?.provider?.[id]?.options?.fetch
    if (typeof ownFetch === "function") {
      providers.set(id, merged(config, { options: PLAIN_HTTP }))
      await routeThroughFetch(bridge, id, () => ownFetch as Fetch)
    } else if (changed.includes(id)) providers.set(id, config)
  }
  if (providers.size === 0) return
  await declare(bridge, providers)
  await overrideProviders(bridge, providers)
}

/** Providers, their models, the lists of enabled and disabled providers, and the default model. */
export async function applyProviders(bridge: Bridge, change: ConfigChange): Promise<void> {
  const { before, after, refuse, touches } = change
  await applyEntries(bridge, change)
  for (const id of Object.keys(before.provider ?? {}))
    if (!after.provider?.[id])
      refuse(["provider", id], "on OpenCode 2 a plugin can disable your provider, but not remove it")

  const disabled = addedItems(change, ["disabled_providers"])
  const enabled = touches("enabled_providers") ? after.enabled_providers : undefined
  if (disabled.length > 0 || enabled)
    await transformLast(bridge, bridge.ctx.provider, (editor) => {
      for (const { provider } of editor.list())
        if (disabled.includes(provider.id) || enabled?.includes(provider.id) === false) editor.remove(provider.id)
    })
  if (before.enabled_providers && enabled?.some((id) => !before.enabled_providers?.includes(id)))
    refuse(["enabled_providers"], "on OpenCode 2 a plugin can only shorten your list")

  const model = touches("model") && modelRefToV2(after.model)
  if (model) await transformLast(bridge, bridge.ctx.model, (editor) => editor.default.set(model.providerID, model.id))
}
