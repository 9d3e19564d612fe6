// OpenCode 2's providers and models as entries of OpenCode 1's `provider` config. `provider-config.ts` goes the other way.
import type { ModelInfo, ProviderInfo } from "@opencode/client"
import type { ProviderConfig } from "@opencode-ai/sdk/v2"
import { modelToV1, providerToV1 } from "./models.ts"
import { packageToV1 } from "./packages.ts"
import { defined } from "./records.ts"

export type ModelConfig = NonNullable<ProviderConfig["models"]>[string]

export function providerToConfig(provider: ProviderInfo): ProviderConfig {
  const npm = provider.package ? packageToV1(provider.package) : undefined
  return defined({ name: provider.name, npm, options: providerToV1(provider, []).options })
}

export function modelToConfig(model: ModelInfo, provider: ProviderInfo): ModelConfig {
  const { api, name, capabilities, cost, limit, status, options, headers, variants } = modelToV1(model, provider)
  return defined({
    id: api.id,
    name,
    family: model.family,
    status,
    tool_call: capabilities.toolcall,
    temperature: capabilities.temperature,
    attachment: capabilities.attachment,
    interleaved: capabilities.interleaved || undefined,
    modalities: { input: model.capabilities.input, output: model.capabilities.output } as ModelConfig["modalities"],
    cost: { input: cost.input, output: cost.output, cache_read: cost.cache.read, cache_write: cost.cache.write },
    limit,
    provider: defined({ npm: model.package && api.npm, api: model.settings?.baseURL }),
    options: { ...provider.body, ...options },
    headers,
    variants,
  })
}
