import type { ModelInfo, ModelRef, ProviderInfo } from "@opencode/client"
import type { ProviderConfig } from "@opencode-ai/sdk/v2"
import type * as V1 from "../../../contract/v1.ts"
import { blankProvider, blankModel, modelToV1, providerToV1 } from "../../../translate/models.ts"
import { configureModel, configureProvider } from "../../../translate/provider-config.ts"
import { defined } from "../../../translate/records.ts"
import type { Bridge } from "../bridge.ts"

function configOf(bridge: Bridge, id: string): ProviderConfig | undefined {
  return bridge.config?.provider?.[id] as ProviderConfig | undefined
}

/** OpenCode 2 forgets some capabilities that the config states, and OpenCode 1 denies a model those left unstated. */
function withStatedCapabilities(provider: V1.Provider, config: ProviderConfig | undefined): V1.Provider {
  for (const [id, stated] of Object.entries(config?.models ?? {})) {
    const model = provider.models[id]
    if (!model) continue
    const { temperature, reasoning, attachment } = stated
    const unstated = !model.release_date && { temperature: false, reasoning: false, attachment: false }
    Object.assign(model.capabilities, unstated, defined({ temperature, reasoning, attachment }))
  }
  return provider
}

/** The providers that can be used now, with their models. */
export async function availableProviders(bridge: Bridge, only?: string): Promise<V1.Provider[]> {
  const [providers, models] = await Promise.all([bridge.ctx.provider.list(), bridge.ctx.model.list()])
  return providers.data
    .filter(({ id }) => only === undefined || id === only)
    .map((provider) => {
      const own = models.data.filter((model) => model.providerID === provider.id)
      return withStatedCapabilities(providerToV1(provider, own), configOf(bridge, provider.id))
    })
}

type ProviderRecord = { provider: ProviderInfo; models: ReadonlyMap<string, ModelInfo> }

/** Every provider that OpenCode 2 knows, connected or not. Only a transform is shown them. */
export async function providerRecords({ ctx }: Bridge): Promise<readonly ProviderRecord[]> {
  let records: readonly ProviderRecord[] = []
  const reading = await ctx.provider.transform(
    (editor) => void (records = editor.list() as unknown as ProviderRecord[]),
  )
  await ctx.provider.list()
  await reading.dispose()
  return records
}

/** A provider as `auth` and `provider` hooks get it. They run before OpenCode 2 has applied the user's config. */
export function configuredProvider(bridge: Bridge, id: string, records: readonly ProviderRecord[]): V1.Provider {
  const known = records.find((record) => record.provider.id === id)
  const provider = structuredClone(known?.provider) ?? blankProvider(id)
  const models = new Map(structuredClone(known?.models))
  const config = configOf(bridge, id)
  if (config) configureProvider(provider, config)
  for (const [modelID, stated] of Object.entries(config?.models ?? {})) {
    const model = models.get(modelID) ?? blankModel(id, modelID)
    configureModel(model, stated, provider.package)
    models.set(modelID, model)
  }
  return withStatedCapabilities(providerToV1(provider, models.values()), config)
}

export interface Catalog {
  /** The model and provider of a request, as hooks get them. */
  describe(ref: ModelRef): Promise<{ model: V1.Model; provider: V1.Provider }>
}

const catalogs = new WeakMap<Bridge, Catalog>()

/** Listing models is slow, so each provider's are kept until OpenCode 2 rebuilds its list. */
export function catalogOf(bridge: Bridge): Catalog {
  const existing = catalogs.get(bridge)
  if (existing) return existing
  const providers = new Map<string, V1.Provider>()
  const watching = bridge.ctx.model.transform(() => providers.clear())
  const catalog: Catalog = {
    async describe({ providerID, id }) {
      await watching
      const provider =
        providers.get(providerID) ??
        (await availableProviders(bridge, providerID))[0] ??
        providerToV1(blankProvider(providerID), [])
      providers.set(providerID, provider)
      return { provider, model: provider.models[id] ?? modelToV1(blankModel(providerID, id)) }
    },
  }
  catalogs.set(bridge, catalog)
  bridge.onStop(() => catalogs.delete(bridge))
  return catalog
}
