import type { ModelRef } from "@opencode/client"
import type * as V1 from "../../../contract/v1.ts"
import type { Bridge } from "../bridge.ts"
import { transform } from "../transform.ts"
import { catalogOf } from "./catalog.ts"

const HOOK = "experimental.provider.small_model"

/** OpenCode 1 writes titles with the small model. On OpenCode 2 that is the model of the `title` agent. */
export async function bridgeSmallModel(bridge: Bridge): Promise<void> {
  const { ctx, runtime } = bridge
  if (bridge.config?.small_model) return
  let chosen: ModelRef | undefined
  await transform(bridge, ctx.agent, (editor) => {
    const agent = editor.get("title")
    if (agent && chosen) agent.model ??= chosen as never
  })
  // The title is written right after a session's first prompt.
  await ctx.session.hook("prompt", async ({ sessionID }) => {
    const session = await ctx.session.get({ sessionID })
    const main = !session.parentID && (session.model ?? (await ctx.model.default()).data)
    if (!main) return
    const { provider } = await catalogOf(bridge).describe(main)
    const { model } = await runtime.trigger(HOOK, { provider }, {} as { model?: V1.Model })
    if (model?.id === chosen?.id && model?.providerID === chosen?.providerID) return
    chosen = model && { providerID: model.providerID, id: model.id }
    await ctx.agent.reload()
  })
}
