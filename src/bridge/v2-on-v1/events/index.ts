// OpenCode 1's events, with OpenCode 2's names, payloads and order.
import { EVENTS, V2_EVENTS_WITHOUT_LOCATION } from "../../../contract/events.ts"
import type { Bridge } from "../bridge.ts"
import { otherEvents } from "./others.ts"
import { sessionEvents } from "./sessions.ts"
import { followTurns, IDLE_HOOK } from "./turns.ts"

type Data = Record<string, unknown>

/** With `final`, the event has that data instead, and its session's later events wait for it. */
export type Emit = (type: string, data: Data, final?: Promise<Data>) => void

export function bridgeEvents(bridge: Bridge): void {
  const { runtime, sessions } = bridge
  const needed = (): boolean => runtime.events.wanted() || runtime.hooks.has(IDLE_HOOK)
  const queues = new Map<unknown, Promise<void>>()

  const emit: Emit = (type, data, final) => {
    const { sessionID } = data
    const send = (sent = data): void => runtime.emit(type, sent, !V2_EVENTS_WITHOUT_LOCATION.includes(type))
    if (sessions.generating.has(sessionID as string)) return
    if (!final && !queues.has(sessionID)) return send()
    const queue = Promise.all([final, queues.get(sessionID)]).then(([sent]) => {
      if (queues.get(sessionID) === queue) queues.delete(sessionID)
      send(sent)
    })
    queues.set(sessionID, bridge.track(queue))
  }

  followTurns(bridge, needed, emit)
  bridge.onEvents(needed, sessionEvents(emit))
  bridge.onEvents(needed, otherEvents(emit))
  runtime.onChange((catalog) => {
    if (bridge.state === "running" && EVENTS.v2.includes(`${catalog}.updated`)) emit(`${catalog}.updated`, {})
  })
}
