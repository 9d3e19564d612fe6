import { causeOf } from "../../../contract/reporter.ts"
import type { Bridge } from "../bridge.ts"

export interface Events {
  /** Starts translating. Until some plugin listens, that costs nothing. */
  follow(): Promise<void>
  stop(): Promise<void>
}

export function bridgeEvents(bridge: Bridge): Events {
  let following: Promise<() => void> | undefined

  async function start(): Promise<() => void> {
    const [{ watchProjectEvents }, { sessionEvents }, { messageEvents }, { otherEvents }] = await Promise.all([
      import("../../../portable/project-events.ts"),
      import("./sessions.ts"),
      import("./messages.ts"),
      import("./others.ts"),
    ])
    const { announceSession } = await import("./session-created.ts")
    const tables = [messageEvents(bridge), sessionEvents(bridge), otherEvents(bridge)]
    return watchProjectEvents(bridge.ctx, {
      types: [...new Set(tables.flatMap((table) => Object.keys(table)))] as never[],
      hearsOldDeletions: true,
      async onEvent(event: { type: string; data: { sessionID?: string } }) {
        const { sessionID } = event.data
        if (sessionID && !/^session\.(created|deleted)$/.test(event.type)) await announceSession(bridge, sessionID)
        for (const table of tables) await table[event.type as keyof typeof table]?.(event as never)
      },
      onError: (error) =>
        bridge.reporter.problem({
          subject: "plugspan",
          cause: `an event did not reach OpenCode 1 plugins: ${causeOf(error)}`,
        }),
    })
  }

  return {
    follow: async () => void (await (following ??= start())),
    async stop() {
      ;(await following)?.()
      bridge.publish("server.instance.disposed", { directory: bridge.directory })
    },
  }
}
