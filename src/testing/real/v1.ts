import type { Toast } from "../../contract/reporter.ts"
import { type Driver, payloadOf, type Observer } from "../../host/driver.ts"
import { PROVIDER } from "../../host/model.ts"
import type { Connection } from "./connection.ts"

interface Asked {
  id: string
  sessionID: string
  permission: string
  patterns: string[]
}

export async function driveV1(connection: Connection, observer: Observer, modelID: string): Promise<Driver> {
  const { api } = connection

  async function answer({ id, sessionID, permission, patterns }: Asked): Promise<void> {
    const reply = await observer.permission({ id, sessionID, action: permission, resources: patterns })
    // A plugin may have answered first.
    await api("POST", `/permission/${id}/reply`, { reply }).catch(() => {})
  }

  function work(session: string, action: string, body: object): Promise<void> {
    let started = false
    return connection.during(
      () => api("POST", `/session/${session}/${action}`, body),
      (event) => {
        const { sessionID, status } = payloadOf(event) as { sessionID?: string; status?: { type: string } }
        if (sessionID !== session) return false
        started ||= status?.type === "busy"
        return started && event.type === "session.idle"
      },
    )
  }

  // The global stream is live before the project starts, so it has the toasts that factories show.
  await connection.subscribe("/global/event", (event) => {
    if (event.type === "sync") return
    observer.event(event)
    if (event.type === "tui.toast.show") observer.toast(event.properties as unknown as Toast)
    if (event.type === "permission.asked") void answer(event.properties as unknown as Asked)
  })
  await api("GET", "/config")

  return {
    api,
    createSession: async (title) => (await api<{ id: string }>("POST", "/session", { title })).id,
    prompt: (session, text, agent) => work(session, "message", { agent, parts: [{ type: "text", text }] }),
    command: (session, command, args) => work(session, "command", { command, arguments: args }),
    compact: (session) => work(session, "summarize", { providerID: PROVIDER, modelID }),
    close: () => api("POST", "/global/dispose"),
  }
}
