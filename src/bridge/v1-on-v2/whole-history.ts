// OpenCode 2 gives plugins a session's messages from its last compaction on. OpenCode 1's client lists them all.
import type { Bridge } from "./bridge.ts"
import { pluginsMention } from "./mentions.ts"

const keeping = new WeakSet<Bridge>()

export async function keepWholeHistory(bridge: Bridge): Promise<void> {
  if (keeping.has(bridge)) return
  keeping.add(bridge)
  await bridge.ctx.session.hook("compaction", ({ sessionID }) => bridge.sessions.keepBeforeCompaction(sessionID))
}

export async function bridgeWholeHistory(bridge: Bridge): Promise<void> {
  if (keeping.delete(bridge) || (await pluginsMention(bridge, /session\??\.messages?\b/)))
    await keepWholeHistory(bridge)
}
