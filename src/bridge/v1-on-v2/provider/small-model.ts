import type { ModelRef } from "@opencode/client"
import { causeOf } from "../../../contract/reporter.ts"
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

  async function chooseFor(sessionID: string): Promise<void> {
    const session = await ctx.session.get({ sessionID })
    const main = !session.parentID && (session.model ?? (await ctx.model.default()).data)
    if (!main) return
    const { provider } = await catalogOf(bridge).describe(main)
    const { model } = await runtime.trigger(HOOK, { provider }, {} as { model?: V1.Model })
    if (model?.id === chosen?.id && model?.providerID === chosen?.providerID) return
    chosen = model && { providerID: model.providerID, id: model.id }
    await ctx.agent.reload()
  }

  // The title is written right after a session's first prompt. A throw costs the choice, and not the prompt.
  await ctx.session.hook("prompt", ({ sessionID }) =>
    chooseFor(sessionID).catch((error) => {
      const subject = runtime
        .provided(HOOK)
        .map(({ plugin }) => plugin)
        .join(", ")
      bridge.reporter.problem({ subject, cause: `${HOOK} failed: ${causeOf(error)}` })
    }),
  )
}
