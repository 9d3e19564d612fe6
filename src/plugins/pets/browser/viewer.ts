import { connect, type Connection, HANDSHAKE_MS, stayConnected } from "../protocol/link.ts"
import type { Command, ToViewer } from "../protocol/messages.ts"
import { familiesOf, type Family, type Member } from "./families.ts"

type WithoutRef<Each> = Each extends Command ? Omit<Each, "ref"> : never

/** Resolves with what went wrong, or with nothing. */
export type Ask = (command: WithoutRef<Command>) => Promise<string | undefined>

const ANSWER_MS = 20_000
const NO_ANSWER = "The session did not answer. Look at it before you try again."

/** Follows the hub for as long as the script runs. Changes that arrive together are shown together. */
export function watchSessions(show: (families: Family[], connected: boolean) => void): Ask {
  const members = new Map<string, Member>()
  const unanswered = new Map<number, (error: string | undefined) => void>()
  let connected = false
  let lastRef = 0
  let due = false

  function changed(): void {
    if (due) return
    due = true
    setTimeout(() => {
      due = false
      show(familiesOf(members), connected)
    })
  }

  function onMessage(message: ToViewer): void {
    if (message.type === "result") return unanswered.get(message.ref)?.(message.error)
    if (message.type === "session") members.set(message.session.id, message)
    if (message.type === "gone") members.delete(message.sessionID)
    changed()
  }

  async function dial(): Promise<Connection | undefined> {
    // Chrome slows down WebSockets that keep failing, and lists each failure as an error of the extension.
    const probe = fetch(`http://127.0.0.1:${HUB.port}/`, { mode: "no-cors", signal: AbortSignal.timeout(HANDSHAKE_MS) })
    if (!(await probe.catch(() => undefined))) return undefined
    return connect(HUB, { role: "viewer", openSocket: (url) => new WebSocket(`${url}&pass=${HUB.pass}`), onMessage })
  }

  const link = stayConnected({
    dial,
    pause: (ms) => new Promise((resolve) => setTimeout(resolve, ms)),
    onUp() {
      connected = true
      changed()
    },
    onDown() {
      connected = false
      members.clear()
      for (const answer of unanswered.values()) answer(NO_ANSWER)
      changed()
    },
  })

  return async (command) => {
    const ref = ++lastRef
    if (!link.send({ ...command, ref })) return NO_ANSWER
    const error = await new Promise<string | undefined>((resolve) => {
      unanswered.set(ref, resolve)
      setTimeout(resolve, ANSWER_MS, NO_ANSWER)
    })
    unanswered.delete(ref)
    return error
  }
}
