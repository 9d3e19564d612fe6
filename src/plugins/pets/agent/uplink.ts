import { setTimeout as sleep } from "node:timers/promises"
import { causeOf, type Reporter } from "../../../contract/reporter.ts"
import { reachHub } from "../hub/launch.ts"
import { petsFolder, readPairing } from "../pairing.ts"
import { type Connection, type Link, stayConnected } from "../protocol/link.ts"
import type { Command, FromAgent, Session, ToAgent } from "../protocol/messages.ts"
import { clip } from "./request.ts"

export interface Agent {
  sessions(): Iterable<Session>
  obey(command: Command): Promise<unknown>
}

export interface Uplink {
  send(message: FromAgent): void
  stop(): void
}

// A hub that is on its way out fails an attempt or two.
const FAILURES_BEFORE_TELLING = 5

/** Keeps the hub told of the agent's sessions. No call waits for it, and none throws. */
export function openUplink(agent: Agent, reporter: Reporter): Uplink {
  const folder = petsFolder()
  let failures = 0

  async function onMessage(message: ToAgent): Promise<void> {
    if (message.type === "refused") return reporter.log("warn", `The pets hub refused a session: ${message.reason}`)
    const error = await agent.obey(message).then(
      () => undefined,
      (failure: unknown) => clip(causeOf(failure)),
    )
    link.send({ type: "result", ref: message.ref, error })
  }

  async function dial(): Promise<Connection | undefined> {
    try {
      const pairing = await readPairing(folder)
      if (!pairing) throw new Error('No browser is paired. Run "plugspan pets".')
      return await reachHub(folder, pairing, { role: "agent", onMessage })
    } catch (error) {
      if (++failures === FAILURES_BEFORE_TELLING) reporter.problem({ subject: "plugspan pets", cause: causeOf(error) })
      return undefined
    }
  }

  const link: Link = stayConnected({
    dial,
    pause: (ms) => sleep(ms, undefined, { ref: false }),
    onUp() {
      failures = 0
      for (const session of agent.sessions()) link.send({ type: "session", session })
    },
  })
  return link
}
