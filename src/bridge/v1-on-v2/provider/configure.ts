import type { ModelInfo, ProviderInfo } from "@opencode/client"
import type { ProviderConfig } from "@opencode-ai/sdk/v2"
import { configureModel, configureProvider } from "../../../translate/provider-config.ts"
import type { Bridge } from "../bridge.ts"
import { transformLast } from "../transform.ts"

export interface ProviderOverride extends ProviderConfig {
  /** Members of OpenCode 2's provider that OpenCode 1's config has no word for. */
  native?: Partial<ProviderInfo>
}

/** Lays config on the providers that exist. After changing the map, reload the providers. */
export async function overrideProviders(
  bridge: Bridge,
  overrides: ReadonlyMap<string, ProviderOverride>,
): Promise<void> {
  await transformLast(bridge, bridge.ctx.provider, (editor) => {
    for (const [id, override] of overrides) {
      if (!editor.get(id)) continue
      editor.update(id, (provider) => {
        configureProvider(provider, override)
        Object.assign(provider, override.native)
      })
    }
  })
  await transformLast(bridge, bridge.ctx.model, (editor) => {
    for (const [id, { models = {}, options, whitelist, blacklist }] of overrides) {
      const providerPackage = editor.provider.get(id)?.provider.package
      for (const [modelID, config] of Object.entries(models))
        editor.update(id, modelID, (model) => configureModel(model as ModelInfo, config, providerPackage))
      for (const model of editor.list(id)) {
        // On OpenCode 1 the provider's address wins over a model's.
        if (options?.baseURL) delete model.settings?.baseURL
        if (blacklist?.includes(model.id) || (whitelist && !whitelist.includes(model.id))) editor.remove(id, model.id)
      }
    }
  })
}
