// OpenCode 1's events, with OpenCode 2's names, payloads and order.
import { EVENTS, V2_EVENTS_WITHOUT_LOCATION } from "../../../contract/events.ts"
import type { Bridge } from "../bridge.ts"
import { messageEvents } from "./messages.ts"
import { otherEvents } from "./others.ts"
import { sessionEvents } from "./sessions.ts"
import { Turns } from "./turns.ts"

export type Emit = (type: string, data: Record<string, unknown>) => void

export function bridgeEvents(bridge: Bridge): void {
  const { runtime, sessions } = bridge
  const needed = (): boolean => runtime.events.wanted() || runtime.hooks.has("session.experimental.idle")
  const emit: Emit = (type, data) => {
    if (!sessions.generating.has(data.sessionID as string))
      runtime.emit(type, data, !V2_EVENTS_WITHOUT_LOCATION.includes(type))
  }
  const turns = new Turns(bridge, emit)

  bridge.on("chat.message", needed, (_, { message, parts }) =>
    turns.admit(message.sessionID, message.id, parts as never),
  )
  for (const handlers of [
    sessionEvents(emit),
    turns.handlers(),
    messageEvents(turns, bridge.names.intoV2, emit),
    otherEvents(emit),
  ]) {
    bridge.onEvents(needed, handlers)
  }
  runtime.onChange((catalog) => {
    if (bridge.state === "running" && EVENTS.v2.includes(`${catalog}.updated`)) emit(`${catalog}.updated`, {})
  })
}
