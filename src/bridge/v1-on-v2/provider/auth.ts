import type { Auth } from "@opencode-ai/sdk/v2"
import type * as V1 from "../../../contract/v1.ts"
import { merged } from "../../../translate/records.ts"
import type { Bridge } from "../bridge.ts"
import { configuredProvider, providerRecords } from "./catalog.ts"
import { overrideProviders, type ProviderOverride } from "./configure.ts"
import { credentialOf } from "./credentials.ts"
import { PLAIN_HTTP, routeThroughFetch, type Fetch } from "./fetch.ts"
import { onEachAccount } from "./accounts.ts"
import { offerSignIn } from "./sign-in.ts"

type Options = Record<string, unknown>

async function loadOptions(bridge: Bridge, id: string, hooks: readonly V1.AuthHook[], auth: Auth): Promise<Options> {
  const current = async (): Promise<Auth> => (await credentialOf(bridge.ctx, id)).auth as Auth
  let options: Options = auth.type === "api" ? { apiKey: auth.key } : {}
  for (const hook of hooks) {
    if (!hook.loader) continue
    const provider = configuredProvider(bridge, id, await providerRecords(bridge))
    options = merged(options, await hook.loader(current, provider as never))
  }
  return options
}

async function bridgeLoaders(bridge: Bridge, id: string, plugin: string, hooks: readonly V1.AuthHook[]): Promise<void> {
  const overrides = new Map<string, ProviderOverride>()
  let ownFetch: Fetch | undefined
  await overrideProviders(bridge, overrides)
  if (hooks.some((hook) => hook.loader)) await routeThroughFetch(bridge, id, () => ownFetch)

  await onEachAccount(bridge, { providerID: id, plugin, hook: "auth loader" }, async (auth) => {
    const loaded = auth ? await loadOptions(bridge, id, hooks, auth) : {}
    // On OpenCode 1 the config wins over the loader.
    const configured: Options | undefined = bridge.config?.provider?.[id]?.options
    const { fetch, ...options } = merged(loaded, configured)
    ownFetch = fetch === loaded.fetch ? (fetch as Fetch | undefined) : undefined
    if (Object.keys(loaded).length === 0) return void overrides.clear()
    overrides.set(id, {
      options: { ...JSON.parse(JSON.stringify(options)), ...(ownFetch && PLAIN_HTTP) },
      // No such integration exists. With its own, OpenCode 2 would send the stored secret instead of the loader's key.
      native: { integrationID: `plugspan/${id}` },
    })
  })
}

export async function bridgeAuth(bridge: Bridge): Promise<void> {
  const provided = bridge.runtime.provided("auth")
  // As on OpenCode 1, every loader of a provider runs, and the last plugin's sign-in methods are offered.
  for (const [id, { plugin, value }] of new Map(provided.map((last) => [last.value.provider, last]))) {
    const hooks = provided.map((each) => each.value).filter((hook) => hook.provider === id)
    await offerSignIn(bridge, value)
    await bridgeLoaders(bridge, id, plugin, hooks)
  }
}
