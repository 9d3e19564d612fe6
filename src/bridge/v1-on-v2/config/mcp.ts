import { causeOf } from "../../../contract/reporter.ts"
import { mcpToV2, type V1Mcp } from "../../../translate/config.ts"
import type { Bridge } from "../bridge.ts"
import { changedKeys, type ConfigChange } from "./change.ts"
import { transform } from "./transform.ts"

/** The same server for OpenCode 2, with its tools offered one by one as on OpenCode 1, where prompts name them. */
export function serverOf(config: V1Mcp): never {
  return { ...mcpToV2(config), codemode: false } as never
}

/** OpenCode 2 lets a plugin's server stand in for the user's of that name, and applies its policies to both. */
export async function applyMcp(bridge: Bridge, { before, after, refuse }: ConfigChange): Promise<void> {
  const names = changedKeys(before.mcp, after.mcp)
  await transform(bridge, bridge.ctx.mcp, (editor) => {
    for (const name of names) {
      const config = after.mcp?.[name]
      // An entry that was removed, or holds only `enabled`, switches the user's server.
      const server = config && "type" in config ? config : { ...before.mcp?.[name], enabled: config?.enabled ?? false }
      try {
        if ("type" in server) editor.set(name, serverOf(server as V1Mcp))
      } catch (error) {
        refuse(["mcp", name], causeOf(error))
      }
    }
  })
}
