import { setTimeout as sleep } from "node:timers/promises"
import { causeOf } from "../../../contract/reporter.ts"
import { mcpToV2, type V1Mcp } from "../../../translate/config.ts"
import type { Bridge } from "../bridge.ts"
import { changedKeys, type ConfigChange } from "./change.ts"
import { transform } from "../transform.ts"

/** The same server for OpenCode 2, with its tools offered one by one as on OpenCode 1, where prompts name them. */
export function serverOf(config: V1Mcp): never {
  return { ...mcpToV2(config), codemode: false } as never
}

const POLL_MS = 20
/** As long as OpenCode 1 waits for a server. */
const CONNECT_MS = 30_000
/** OpenCode 2 offers a server's tools 100 ms after it connects. One that has no tools costs this much, once. */
const LIST_MS = 1000

async function waitUntil(ms: number, holds: () => Promise<boolean>): Promise<void> {
  const deadline = performance.now() + ms
  while (!(await holds()) && performance.now() < deadline) await sleep(POLL_MS, undefined, { ref: false })
}

/** Waits until these servers have failed or their tools are offered. OpenCode 2 would start a turn without them. */
export async function serversReady({ ctx }: Bridge, names: readonly string[]): Promise<void> {
  const having = async (status: string): Promise<string[]> =>
    (await ctx.mcp.list()).data.flatMap((server) =>
      names.includes(server.name) && server.status.status === status ? server.name : [],
    )
  await waitUntil(CONNECT_MS, async () => (await having("pending")).length === 0)
  const namespaces = (await having("connected")).map((name) => name.replace(/[^\w-]/g, "_"))
  await waitUntil(LIST_MS, async () => {
    const tools = await ctx.tool.list()
    return namespaces.every((namespace) => tools.some(({ options }) => options?.namespace === namespace))
  })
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
  let ready: Promise<void> | undefined
  await bridge.ctx.session.hook("prompt", () => (ready ??= serversReady(bridge, names)))
}
