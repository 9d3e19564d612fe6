// OpenCode 1 takes a prompt at once and starts on it a little later, so its status alone cannot say when work is over.
import { errorToV2 } from "../../../translate/history-to-v2.ts"
import type { Bridge } from "../bridge.ts"

export interface Activity {
  isBusy(sessionID: string): Promise<boolean>
  idle(sessionID: string): Promise<void>
  /** Runs what sets the session to work. From then on, `idle` waits for that work. */
  wake(sessionID: string, start: () => Promise<unknown>): Promise<unknown>
  /** Like `wake`, and settles once OpenCode 1 has stored the message or a hook has refused it. */
  admit(sessionID: string, messageID: string, start: () => Promise<unknown>): Promise<void>
}

interface Admission {
  sessionID: string
  resolve(): void
  reject(error: Error): void
}

/** A message that joins a turn just as that is aborted starts no other. This is how long a start is waited for. */
const START_MS = 2000

export function followActivity(bridge: Bridge): Activity {
  const { waking } = bridge.sessions
  const waiters = new Map<string, (() => void)[]>()
  const admissions = new Map<string, Admission>()
  const admissionsTo = (sessionID: string): Admission[] =>
    [...admissions.values()].filter((one) => one.sessionID === sessionID)
  const isBusy = async (sessionID: string): Promise<boolean> =>
    sessionID in (await bridge.api<object>("GET", "/session/status"))

  function over(sessionID: string): void {
    for (const resolve of waiters.get(sessionID) ?? []) resolve()
    if ([waiters.delete(sessionID), waking.delete(sessionID)].includes(true)) bridge.refresh()
  }
  async function overUnlessBusy(sessionID: string): Promise<void> {
    if (!(await isBusy(sessionID)) && admissionsTo(sessionID).length === 0) over(sessionID)
  }

  bridge.onEvents(() => waiters.size + waking.size + admissions.size > 0, {
    "session.status"({ sessionID, status }) {
      if (status.type !== "idle") return waking.delete(sessionID) && bridge.refresh()
      if (!waking.has(sessionID) && admissionsTo(sessionID).length === 0) return over(sessionID)
      return setTimeout(
        () => bridge.background("Waiting for a session", () => overUnlessBusy(sessionID)),
        START_MS,
      ).unref()
    },
    "message.updated": ({ info }) => admissions.get(info.id)?.resolve(),
    "session.error"({ sessionID = "", error }) {
      // OpenCode 1 gives the cause with its stack.
      const cause = error && errorToV2(error).message.replace(/^Error: |\n\s+at [^]*/g, "")
      if (error?.name === "UnknownError") for (const { reject } of admissionsTo(sessionID)) reject(new Error(cause))
      return waking.has(sessionID) && overUnlessBusy(sessionID)
    },
    "session.deleted"({ info }) {
      for (const { reject } of admissionsTo(info.id)) reject(new Error(`Session not found: ${info.id}`))
      over(info.id)
    },
  })

  async function wake(sessionID: string, start: () => Promise<unknown>): Promise<unknown> {
    waking.add(sessionID)
    bridge.refresh()
    return start().catch(async (error) => {
      await overUnlessBusy(sessionID)
      throw error
    })
  }

  return {
    isBusy,
    wake,
    async idle(sessionID) {
      const ended = new Promise<void>((resolve) => waiters.set(sessionID, [...(waiters.get(sessionID) ?? []), resolve]))
      bridge.refresh()
      if (!waking.has(sessionID)) await overUnlessBusy(sessionID)
      await ended
    },
    async admit(sessionID, messageID, start) {
      // While plugins start, no message is stored, and the caller may be one of them.
      if (bridge.isHeld) return void (await wake(sessionID, start))
      const stored = new Promise<void>((resolve, reject) => admissions.set(messageID, { sessionID, resolve, reject }))
      await wake(sessionID, () => Promise.all([stored, start()]).finally(() => admissions.delete(messageID)))
    },
  }
}
