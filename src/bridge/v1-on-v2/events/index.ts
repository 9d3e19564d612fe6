import { setImmediate } from "node:timers/promises"
import { causeOf } from "../../../contract/reporter.ts"
import type { Bridge } from "../bridge.ts"
import { announceSession } from "./session-created.ts"

export interface Events {
  /** Starts translating. Until some plugin listens, that costs nothing. */
  follow(): Promise<void>
  /** On OpenCode 1, plugins have heard of all that led to a hook. OpenCode 2's events trail its hooks. */
  catchUp(sessionID?: string): Promise<void> | undefined
  stop(): Promise<void>
}

// OpenCode 2 hands an event over within a few turns of the event loop. Another session may stream without a pause.
const QUIET_TURNS = 3
const MAX_TURNS = 50

export function bridgeEvents(bridge: Bridge): Events {
  let following: Promise<() => void> | undefined
  let latest: Promise<void> | undefined

  async function start(): Promise<() => void> {
    const [{ watchProjectEvents }, { sessionEvents }, { messageEvents }, { otherEvents }] = await Promise.all([
      import("../../../portable/project-events.ts"),
      import("./sessions.ts"),
      import("./messages.ts"),
      import("./others.ts"),
    ])
    const tables = [messageEvents(bridge), sessionEvents(bridge), otherEvents(bridge)]
    async function translate(event: { type: string; data: { sessionID?: string } }): Promise<void> {
      const { sessionID } = event.data
      if (sessionID && !/^session\.(created|deleted)$/.test(event.type)) await announceSession(bridge, sessionID)
      for (const table of tables) await table[event.type as keyof typeof table]?.(event as never)
    }
    return watchProjectEvents(bridge.ctx, {
      types: [...new Set(tables.flatMap((table) => Object.keys(table)))] as never[],
      hearsOldDeletions: true,
      onEvent: (event) => (latest = translate(event)),
      onError: (error) =>
        bridge.reporter.problem({
          subject: "plugspan",
          cause: `an event did not reach OpenCode 1 plugins: ${causeOf(error)}`,
        }),
    })
  }

  async function catchUp(sessionID?: string): Promise<void> {
    for (let turn = 0, quiet = 0; turn < MAX_TURNS && quiet < QUIET_TURNS; turn++) {
      const seen = latest
      await seen?.catch(() => {})
      await setImmediate()
      quiet = latest === seen ? quiet + 1 : 0
    }
    if (sessionID) await announceSession(bridge, sessionID)
  }

  return {
    follow: async () => void (await (following ??= start())),
    catchUp: (sessionID) => following && catchUp(sessionID),
    async stop() {
      if (!following) return
      await catchUp()
      ;(await following)()
      bridge.publish("server.instance.disposed", { directory: bridge.directory })
    },
  }
}
