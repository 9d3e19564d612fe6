import type { Toast } from "../../contract/reporter.ts"
import { type Driver, payloadOf, type Observer, type PermissionRequest } from "../../host/driver.ts"
import type { Connection } from "./connection.ts"

interface Session {
  data: { id: string; time: { idle?: number } }
}

export async function driveV2(connection: Connection, observer: Observer, directory: string): Promise<Driver> {
  const { api } = connection

  async function answer({ id, sessionID, action, resources }: PermissionRequest): Promise<void> {
    const decision = await observer.permission({ id, sessionID, action, resources })
    // A plugin may have answered first.
    await api("POST", `/api/session/${sessionID}/permission/${id}/reply`, { decision }).catch(() => {})
  }

  function work(session: string, action: string, body: object): Promise<void> {
    const lastIdle = async (): Promise<unknown> => (await api<Session>("GET", `/api/session/${session}`)).data.time.idle
    return connection.during(
      async () => {
        const before = await lastIdle()
        await api("POST", `/api/session/${session}/${action}`, body)
        await api("POST", `/api/experimental/session/${session}/wait`)
        // A plugin's command need not start a turn.
        return action !== "command" || before !== (await lastIdle())
      },
      (event) => /^session\.execution\.(?!started)/.test(event.type) && payloadOf(event).sessionID === session,
    )
  }

  await connection.subscribe("/api/event", (event) => {
    observer.event(event)
    if (/^rpc\.plugspan\b.*\.toast$/.test(event.type)) observer.toast(event.data as unknown as Toast)
    if (event.type === "permission.asked") void answer(event.data as unknown as PermissionRequest)
  })
  await connection.during(
    () => api("GET", "/api/plugin"),
    (event) => event.type === "plugin.updated",
  )

  return {
    api,
    createSession: async (title) =>
      (await api<Session>("POST", "/api/session", { title, location: { directory } })).data.id,
    async prompt(session, text, agent) {
      if (agent) await api("POST", `/api/session/${session}/agent`, { agent })
      await work(session, "prompt", { text })
    },
    command: (session, name, text) => work(session, "command", { name, text }),
    compact: (session) => work(session, "compact", {}),
    close: async () => {},
  }
}
