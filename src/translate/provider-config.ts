// Lays an entry of OpenCode 1's `provider` config on OpenCode 2's provider and models, in place.
import type { ModelCost, ModelInfo, ProviderInfo } from "@opencode/client"
import type { ProviderConfig } from "@opencode-ai/sdk/v2"
import { OPENAI_COMPATIBLE, packageToV1, packageToV2, splitOptions } from "./packages.ts"
import { defined, merged } from "./records.ts"

type ModelConfig = NonNullable<ProviderConfig["models"]>[string]
type Prices = NonNullable<ModelConfig["cost"]>

export function configureProvider(provider: ProviderInfo, config: ProviderConfig): void {
  const { headers, setCacheKey, ...settings } = config.options ?? {}
  provider.activation = "enabled"
  provider.name = config.name ?? provider.name
  provider.package = config.npm ? packageToV2(config.npm) : provider.package || packageToV2(OPENAI_COMPATIBLE)
  provider.settings = merged(provider.settings, { ...settings, baseURL: settings.baseURL || config.api })
  if (headers) provider.headers = { ...provider.headers, ...headers }
  if (setCacheKey !== undefined)
    provider.compatibility = { ...provider.compatibility, supportsPromptCacheKey: setCacheKey }
}

function costOf({ input, output, cache_read = 0, cache_write = 0, context_over_200k: large }: Prices): ModelCost[] {
  const tiers = large
    ? costOf(large).map((cost) => ({ ...cost, tier: { type: "context" as const, size: 200_000 } }))
    : []
  return [{ input, output, cache: { read: cache_read, write: cache_write } }, ...tiers]
}

/** `providerPackage` is the package of the model's provider. */
export function configureModel(model: ModelInfo, config: ModelConfig, providerPackage: string | undefined): void {
  if (config.provider?.npm) model.package = packageToV2(config.provider.npm)
  const npm = packageToV1(model.package ?? providerPackage)
  const { settings, body } = splitOptions(npm, config.options)
  const reasoningField = typeof config.interleaved === "object" ? config.interleaved.field : config.interleaved
  const changes = {
    modelID: config.id,
    name: config.name,
    family: config.family,
    status: config.status,
    enabled: config.status && config.status !== "deprecated",
    cost: config.cost && costOf(config.cost),
    limit: config.limit,
    headers: config.headers,
    settings: defined({ ...settings, baseURL: config.provider?.api }),
    body,
    time: config.release_date ? { released: Date.parse(config.release_date) || 0 } : undefined,
    compatibility: typeof reasoningField === "string" ? { reasoningField } : undefined,
    capabilities: defined({ tools: config.tool_call, temperature: config.temperature, ...config.modalities }),
  }
  Object.assign(model, merged<object>(model, changes))
  for (const [id, { disabled, ...options }] of Object.entries(config.variants ?? {})) {
    const before = model.variants.find((variant) => variant.id === id)
    model.variants = model.variants.filter((variant) => variant !== before)
    if (!disabled) model.variants.push(merged(before, { id, ...splitOptions(npm, options) }))
  }
}
