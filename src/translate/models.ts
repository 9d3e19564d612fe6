import type { ModelCost, ModelInfo, ModelRef, ProviderInfo } from "@opencode/client"
import type { Model, Provider } from "@opencode-ai/sdk/v2"
import { packageToV1, packageToV2, splitOptions } from "./packages.ts"
import { defined } from "./records.ts"

const MODALITIES = ["text", "audio", "image", "video", "pdf"] as const
type Modalities = Model["capabilities"]["input"]

/** Reads "provider/model". The model's part may hold more slashes. */
export function modelRefToV2(model: string | undefined, variant?: string): ModelRef | undefined {
  const [, providerID, id] = /^([^/]+)\/(.+)$/s.exec(model ?? "") ?? []
  return providerID && id ? defined({ providerID, id, variant }) : undefined
}

export function modelRefToV1({ providerID, id }: ModelRef): string {
  return `${providerID}/${id}`
}

export const blankProvider = (id: string): ProviderInfo => ({ id, name: id, activation: "auto", package: "" })

/** A model as OpenCode 2 makes one that nothing has described yet. */
export function blankModel(providerID: string, id: string): ModelInfo {
  return {
    id,
    modelID: id,
    providerID,
    name: id,
    capabilities: { tools: true, input: ["text", "image"], output: ["text"] },
    variants: [],
    time: { released: 0 },
    cost: [],
    status: "active",
    enabled: true,
    limit: { context: 200_000, output: 32_000 },
  }
}

const toFlags = (list: readonly string[]): Modalities =>
  Object.fromEntries(MODALITIES.map((name) => [name, list.includes(name)])) as Modalities
const toList = (flags: Modalities): string[] => MODALITIES.filter((name) => flags[name])

function costToV1(costs: readonly ModelCost[]): Model["cost"] {
  const base = costs.find((cost) => !cost.tier) ?? { input: 0, output: 0, cache: { read: 0, write: 0 } }
  const tiers = costs.flatMap(({ tier, ...prices }) => (tier ? [{ ...prices, tier }] : []))
  return structuredClone(defined({ ...base, tiers: tiers.length > 0 ? tiers : undefined }))
}

/** OpenCode 2 lists a model with its provider's settings mixed in. Given the provider, they are left out. */
export function modelToV1(model: ModelInfo, provider?: ProviderInfo): Model {
  const { baseURL = provider?.settings?.baseURL ?? "", provider: _, ...settings } = model.settings ?? {}
  const own = Object.entries(settings).filter(([key]) => !(key in (provider?.settings ?? {})))
  const field = model.compatibility?.reasoningField
  return {
    id: model.id,
    providerID: model.providerID,
    api: { id: model.modelID, url: baseURL, npm: packageToV1(model.package ?? provider?.package) },
    name: model.name,
    family: model.family ?? "",
    capabilities: {
      temperature: model.capabilities.temperature ?? true,
      reasoning: model.variants.length > 0,
      attachment: model.capabilities.input.some((name) => name !== "text"),
      toolcall: model.capabilities.tools,
      input: toFlags(model.capabilities.input),
      output: toFlags(model.capabilities.output),
      interleaved: field ? { field } : false,
    },
    cost: costToV1(model.cost),
    limit: { ...model.limit },
    status: model.status,
    options: structuredClone({ ...Object.fromEntries(own), ...model.body }),
    headers: { ...model.headers },
    release_date: model.time.released ? new Date(model.time.released).toISOString().slice(0, 10) : "",
    variants: Object.fromEntries(
      model.variants.map(({ id, settings, body }) => [id, structuredClone({ ...settings, ...body })]),
    ),
  }
}

export function modelToV2(model: Model): ModelInfo {
  const { api, capabilities } = model
  const { settings, body } = splitOptions(api.npm, model.options)
  const { tiers = [], experimentalOver200K, ...base } = model.cost
  const over200K = experimentalOver200K && {
    ...experimentalOver200K,
    tier: { type: "context" as const, size: 200_000 },
  }
  const { interleaved } = capabilities
  return defined({
    id: model.id,
    modelID: api.id ?? model.id,
    providerID: model.providerID,
    name: model.name,
    family: model.family || undefined,
    package: packageToV2(api.npm),
    settings: defined({ ...settings, baseURL: api.url || undefined }),
    body,
    headers: { ...model.headers },
    compatibility: typeof interleaved === "object" ? { reasoningField: interleaved.field } : undefined,
    capabilities: {
      tools: capabilities.toolcall,
      temperature: capabilities.temperature,
      input: toList(capabilities.input),
      output: toList(capabilities.output),
    },
    variants: Object.entries(model.variants ?? {}).map(([id, options]) => ({ id, ...splitOptions(api.npm, options) })),
    time: { released: Date.parse(model.release_date) || 0 },
    cost: [base, ...(tiers.length === 0 && over200K ? [over200K] : tiers)],
    status: model.status,
    enabled: model.status !== "deprecated",
    limit: defined(model.limit),
  })
}

export function providerToV1(provider: ProviderInfo, models: Iterable<ModelInfo>): Provider {
  const { provider: _, ...settings } = provider.settings ?? {}
  return {
    id: provider.id,
    name: provider.name,
    source: provider.activation === "enabled" ? "config" : "api",
    env: [],
    options: structuredClone(defined({ ...settings, headers: provider.headers })),
    models: Object.fromEntries(Array.from(models, (model) => [model.id, modelToV1(model, provider)])),
  }
}

/** OpenCode 1 keeps a provider's package with each model, so the first model's stands for it. */
export function providerToV2({ id, name, options, models }: Provider): ProviderInfo {
  const { headers, ...settings } = options
  const npm = Object.values(models)[0]?.api.npm
  return defined({
    id,
    name,
    activation: "enabled",
    package: npm ? packageToV2(npm) : "",
    settings,
    headers: headers as ProviderInfo["headers"],
  })
}
