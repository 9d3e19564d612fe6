import type { SessionInfo } from "@opencode/client"
import type { Bridge } from "../bridge.ts"

const startedAt = Date.now() - process.uptime() * 1000

export function publishCreated({ sessions, publish }: Bridge, session: SessionInfo): void {
  const memory = sessions.memory(session.id)
  if (memory.info) return
  memory.info = sessions.toV1(session)
  publish("session.created", { sessionID: session.id, info: memory.info })
}

/**
 * Makes sure that plugins know a session before anything else is said of it. OpenCode 2 starts plugins only after
 * creating the first session, so its own event for that one never arrives.
 */
export async function announceSession(bridge: Bridge, sessionID: string): Promise<void> {
  const memory = bridge.sessions.memory(sessionID)
  if (memory.info) return
  const session = await bridge.ctx.session.get({ sessionID }).catch(() => undefined)
  if (!session) return
  if (session.time.created >= startedAt && session.time.idle === undefined) publishCreated(bridge, session)
  memory.info ??= bridge.sessions.toV1(session)
}
