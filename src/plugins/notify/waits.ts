import { RecentMap } from "../../contract/recent.ts"
import type { Turn } from "../../portable/turns.ts"

/** Nobody reads and answers a request faster than this. */
const INSTANT_MS = 500

interface Wait {
  requests: Set<string | undefined>
  since: number
  delayed?: NodeJS.Timeout
  answeredInstantly?: boolean
}

/**
 * Announces that a session waits: once, however many requests it has open.
 * After an instant answer, such as auto-approval gives, it first sees whether the turn's next wait lasts.
 */
export function announceWaits(announce: (turn: Turn) => void): { onTurn(turn: Turn): void; stop(): void } {
  const latest = new RecentMap<string, Wait>(1000)

  function forget(sessionID: string): void {
    clearTimeout(latest.get(sessionID)?.delayed)
    latest.delete(sessionID)
  }

  function onTurn(turn: Turn): void {
    const { state, sessionID, requestID } = turn
    const wait = latest.get(sessionID)
    if (state === "answered") {
      if (!wait?.requests.delete(requestID) || wait.requests.size > 0) return
      wait.answeredInstantly = Date.now() - wait.since < INSTANT_MS
      return clearTimeout(wait.delayed)
    }
    if (state !== "permission" && state !== "question") return forget(sessionID)
    if (wait?.requests.size) return void wait.requests.add(requestID)
    const delayed =
      wait?.answeredInstantly && state === "permission" ? setTimeout(announce, INSTANT_MS, turn) : undefined
    latest.set(sessionID, { requests: new Set([requestID]), since: Date.now(), delayed })
    if (!delayed) announce(turn)
  }

  return { onTurn, stop: () => [...latest.keys()].forEach(forget) }
}
