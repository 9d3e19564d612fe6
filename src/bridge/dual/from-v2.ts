import type * as V1 from "../../contract/v1.ts"
import { effectOfOpenCode1 } from "../../load/effect-copy.ts"
import { reporterOnV1, whileStarting } from "../../portable/on-v1.ts"
import { effectWithHelpers, startsOnV2 } from "./starts.ts"
import type { DualPlugin, V2Definition } from "./types.ts"

/** `dual` for an OpenCode 2 plugin. A bundle that uses only this leaves the other bridge out. */
export function dualFromV2(definition: V2Definition): DualPlugin {
  const { id } = definition
  const server: V1.Factory = async (input, options) => {
    const { bridgeV2OnV1 } = await import("../v2-on-v1/index.ts")
    const plugin = {
      name: id,
      file: import.meta.url,
      options,
      definition,
      effectFolder: "effect" in definition ? effectOfOpenCode1() : undefined,
    }
    const reporter = reporterOnV1(input, id)
    return (await whileStarting(reporter, () => bridgeV2OnV1(input, [plugin], { reporter }))).hooks
  }
  const starts =
    "effect" in definition ? { effect: effectWithHelpers(definition) } : startsOnV2(id, (ctx) => definition.setup(ctx))
  return { id, server, ...starts }
}
