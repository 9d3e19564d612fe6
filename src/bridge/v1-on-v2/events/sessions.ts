import type { SessionInfo } from "@opencode/client"
import type * as V1 from "../../../contract/v1.ts"
import { errorToV1 } from "../../../translate/history.ts"
import type { Bridge } from "../bridge.ts"
import { todoKey } from "../todos.ts"
import { publishCreated } from "./session-created.ts"
import type { EventTable } from "./table.ts"

export function sessionEvents(bridge: Bridge): EventTable {
  const { ctx, sessions, publish } = bridge

  function update(sessionID: string, change: Partial<V1.Session>, updated: number): void {
    const memory = sessions.memory(sessionID)
    if (!memory.info) return
    memory.info = { ...memory.info, ...change, time: { ...memory.info.time, updated } }
    publish("session.updated", { sessionID, info: memory.info })
  }
  function idle(sessionID: string): void {
    sessions.memory(sessionID).stopping = false
    publish("session.status", { sessionID, status: { type: "idle" } })
    publish("session.idle", { sessionID })
  }

  return {
    "session.created": ({ data, created }) =>
      publishCreated(bridge, {
        ...data,
        id: data.sessionID,
        time: { created, updated: created },
      } as unknown as SessionInfo),
    "session.renamed": ({ data, created }) => update(data.sessionID, { title: data.title }, created),
    "session.usage.updated": ({ data: { sessionID, cost, tokens }, created }) =>
      update(sessionID, { cost, tokens }, created),
    async "session.deleted"({ data: { sessionID } }) {
      publish("session.deleted", {
        sessionID,
        info: sessions.memory(sessionID).info ?? { id: sessionID, directory: bridge.directory },
      })
      sessions.forget(sessionID)
      await ctx.storage.remove(todoKey(sessionID))
    },
    "session.retry.scheduled": ({ data: { sessionID, attempt, error, at } }) =>
      publish("session.status", { sessionID, status: { type: "retry", attempt, message: error.message, next: at } }),
    "session.execution.succeeded": ({ data }) => idle(data.sessionID),
    "session.execution.failed"({ data: { sessionID, error } }) {
      publish("session.error", { sessionID, error: errorToV1(error) })
      idle(sessionID)
    },
    "session.execution.interrupted"({ data: { sessionID } }) {
      if (!sessions.memory(sessionID).stopping)
        publish("session.error", { sessionID, error: errorToV1({ type: "aborted", message: "Aborted" }) })
      idle(sessionID)
    },
    "session.compaction.ended": ({ data: { sessionID } }) => publish("session.compacted", { sessionID }),
  }
}
