import { RecentMap } from "../../contract/recent.ts"
import type { Turn } from "../../portable/turns.ts"

/** Nobody reads and answers a request faster than this. */
const INSTANT_MS = 500

interface Wait {
  requests: Set<string | undefined>
  since: number
  delayed?: NodeJS.Timeout
}

/**
 * Announces that a session waits: once, however many requests it has open.
 * After an instant answer, such as auto-approval gives, it first sees whether the next wait lasts.
 */
export function announceWaits(announce: (turn: Turn) => void): { onTurn(turn: Turn): void; stop(): void } {
  const waits = new RecentMap<string, Wait>(1000)
  let answersAreInstant = false

  function end(sessionID: string): void {
    clearTimeout(waits.get(sessionID)?.delayed)
    waits.delete(sessionID)
  }

  function onTurn(turn: Turn): void {
    const wait = waits.get(turn.sessionID)
    if (turn.state === "answered") {
      if (!wait?.requests.delete(turn.requestID) || wait.requests.size > 0) return
      answersAreInstant = Date.now() - wait.since < INSTANT_MS
      return end(turn.sessionID)
    }
    if (turn.state !== "permission" && turn.state !== "question") return end(turn.sessionID)
    if (wait) return void wait.requests.add(turn.requestID)
    const delayed =
      answersAreInstant && turn.state === "permission" ? setTimeout(announce, INSTANT_MS, turn) : undefined
    waits.set(turn.sessionID, { requests: new Set([turn.requestID]), since: Date.now(), delayed })
    if (!delayed) announce(turn)
  }

  return { onTurn, stop: () => [...waits.keys()].forEach(end) }
}
