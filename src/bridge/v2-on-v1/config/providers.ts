import { existsSync, readFileSync } from "node:fs"
import path from "node:path"
import type { Config, ProviderConfig } from "@opencode-ai/sdk/v2"
import type * as V1 from "../../../contract/v1.ts"
import { opencodeFolder } from "../../../load/places.ts"
import { blankModel } from "../../../translate/models.ts"
import { configureModel, configureProvider } from "../../../translate/provider-config.ts"
import { modelToConfig, providerToConfig } from "../../../translate/provider-to-config.ts"
import { mapValues, merged } from "../../../translate/records.ts"
import type { Editors, ProviderRecord } from "../../../v2/editors.ts"
import type { Bridge } from "../bridge.ts"
import { changesFrom } from "./changes.ts"

type Entries = Record<string, ProviderConfig>

/** OpenCode 1's own provider needs no key. */
const ALWAYS_THERE = "opencode"

const readEntries = (file: string): Entries => (existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {})

/** OpenCode 1 builds its providers from the config, so it cannot be asked yet. They are read from the files that it will read. */
function connectedProviders({ config, env }: Bridge): Entries {
  const known = readEntries(env.OPENCODE_MODELS_PATH ?? path.join(opencodeFolder("cache", env), "models.json"))
  const signedIn = Object.keys(readEntries(path.join(opencodeFolder("data", env), "auth.json")))
  const keyed = Object.keys(known).filter((id) => known[id]?.env?.some((name) => env[name]))
  const configured = config.provider as Entries | undefined
  const ids = [ALWAYS_THERE, ...signedIn, ...keyed, ...Object.keys(configured ?? {})]
  return Object.fromEntries(ids.map((id) => [id, merged(known[id], configured?.[id])]))
}

export function providerSeed(bridge: Bridge): (editor: Editors["provider"]) => void {
  const byConfig = new WeakMap<V1.Config, Entries>()
  return (editor) => {
    const providers = byConfig.get(bridge.config) ?? connectedProviders(bridge)
    byConfig.set(bridge.config, providers)
    for (const [id, entry] of Object.entries(providers)) {
      editor.update(id, (provider) =>
        entry.npm ? configureProvider(provider, entry) : (provider.activation = "enabled"),
      )
      for (const [modelID, model] of Object.entries(entry.models ?? {})) {
        editor.models.update(id, modelID, (info) => configureModel(info, model, editor.get(id)?.provider.package))
      }
    }
  }
}

function changedEntry(
  before: ProviderRecord | undefined,
  { provider, models }: ProviderRecord,
  users?: ProviderConfig,
): ProviderConfig {
  const changed = mapValues(Object.fromEntries(models), (model, id) => {
    // Without its cache of models, OpenCode 1 may know a model that is unknown here, so only the edits are passed on.
    const old = before?.models.get(id) ?? (before?.models.size === 0 ? blankModel(provider.id, id) : undefined)
    return changesFrom(before && old && modelToConfig(old, before.provider), modelToConfig(model, provider))
  })
  const gone = [...new Set([...(before?.models.keys() ?? []), ...models.keys()])].filter(
    (id) => !models.get(id)?.enabled && !users?.models?.[id],
  )
  const edited = Object.entries(changed).filter(([, changes]) => Object.keys(changes).length > 0)
  return {
    ...changesFrom(before && providerToConfig(before.provider), providerToConfig(provider)),
    ...(edited.length > 0 && { models: Object.fromEntries(edited) }),
    ...(gone.length > 0 && { blacklist: [...gone, ...(users?.blacklist ?? [])] }),
  }
}

export function applyProviders({ runtime: { catalogs } }: Bridge, target: V1.Config): void {
  const config = target as Config
  const seeded = catalogs.seeded("provider")
  const { records, default: preferred } = catalogs.get("model")
  const entries = { ...config.provider }
  const isOff = (id: string): boolean => (records.get(id)?.provider.activation ?? "disabled") === "disabled"

  for (const [id, record] of records) {
    // Naming a provider in the config switches it on, which an edit to one that is not connected must not do.
    if (isOff(id) || (!seeded.has(id) && record.provider.activation === "auto" && !record.provider.package)) continue
    const { blacklist, ...own } = changedEntry(seeded.get(id), record, entries[id])
    if (blacklist || Object.keys(own).length > 0)
      entries[id] = { ...merged(own, entries[id]), ...(blacklist && { blacklist }) }
  }
  const removed = [...seeded.keys(), ...records.keys()].filter((id) => isOff(id) && !config.provider?.[id])
  if (removed.length > 0) config.disabled_providers = [...new Set([...(config.disabled_providers ?? []), ...removed])]
  config.provider = entries
  if (preferred) config.model ??= `${preferred.providerID}/${preferred.modelID}`
}
