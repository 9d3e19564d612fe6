import type { ModelInfo } from "@opencode/client"
import { modelToV2 } from "../../../translate/models.ts"
import type { Bridge } from "../bridge.ts"
import { transform } from "../transform.ts"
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
      if (!models) return
      // Only `update` swaps an AI SDK package for OpenCode 2's own.
      editor.models.set(providerID, [])
      for (const model of models)
        editor.models.update(providerID, model.id, (blank) => Object.assign(blank, structuredClone(model)))
    })
    await onEachAccount(bridge, { providerID, plugin, hook: "provider hook" }, async (auth) => {
      const listed = await hook.models?.(structuredClone(known), { auth })
      models = Object.entries(listed ?? {}).map(([id, model]) => modelToV2({ ...model, id, providerID }))
    })
  }
}
