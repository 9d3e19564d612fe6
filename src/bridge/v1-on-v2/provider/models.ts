import type { ModelInfo } from "@opencode/client"
import { modelToV2 } from "../../../translate/models.ts"
import type { Bridge } from "../bridge.ts"
import { transform } from "../config/transform.ts"
import { onEachAccount } from "./accounts.ts"
import { configuredProvider, providerRecords } from "./catalog.ts"

/** The `provider` hook, whose models replace those that OpenCode knows of a provider. */
export async function bridgeModels(bridge: Bridge): Promise<void> {
  for (const { plugin, value: hook } of bridge.runtime.provided("provider")) {
    if (!hook.models) continue
    const { id: providerID } = hook
    const known = configuredProvider(bridge, providerID, await providerRecords(bridge))
    let models: ModelInfo[] | undefined
    await transform(bridge, bridge.ctx.provider, (editor) => {
      if (models) editor.models.set(providerID, structuredClone(models) as never)
    })
    await onEachAccount(bridge, { providerID, plugin, hook: "provider hook" }, async (auth) => {
      const listed = await hook.models?.(structuredClone(known), { auth })
      models = Object.entries(listed ?? {}).map(([id, model]) => modelToV2({ ...model, id, providerID }))
    })
  }
}
