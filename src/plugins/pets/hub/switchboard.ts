import { prettifyError, type ZodType } from "zod"
import { LIMITS } from "../protocol/limits.ts"
import {
  command,
  type Command,
  fromAgent,
  type FromAgent,
  type Pet,
  type Role,
  type Session,
  type ToAgent,
  type ToViewer,
} from "../protocol/messages.ts"
import { petFor } from "./names.ts"

/** A client that has shown that it holds the token. */
export interface Peer {
  role: Role
  send(message: ToAgent | ToViewer): void
}

const ENDED = "This session has ended."

/** Passes sessions from agents to viewers, and commands back. It stores nothing: an agent that returns says it again. */
export class Switchboard {
  readonly #viewers = new Set<Peer>()
  readonly #sessions = new Map<string, { agent: Peer; session: Session; pet: Pet }>()
  readonly #names = new Set<string>()
  readonly #unanswered = new Map<number, { agent: Peer; viewer: Peer; ref: number }>()
  #lastRef = 0

  join(peer: Peer): void {
    if (peer.role !== "viewer") return
    this.#viewers.add(peer)
    for (const { session, pet } of this.#sessions.values()) peer.send({ type: "session", session, pet })
  }

  leave(peer: Peer): void {
    this.#viewers.delete(peer)
    for (const sessionID of this.#sessions.keys()) this.#forget(peer, sessionID)
    for (const [ref, { agent, viewer }] of this.#unanswered) {
      if (peer === agent || peer === viewer) this.#answer(agent, ref, ENDED)
    }
  }

  hear(peer: Peer, text: string): void {
    try {
      if (peer.role === "agent") this.#hearAgent(peer, parse(fromAgent, text))
      else this.#forward(peer, parse(command, text))
    } catch (error) {
      peer.send({ type: "refused", reason: (error as Error).message })
    }
  }

  #hearAgent(agent: Peer, message: FromAgent): void {
    if (message.type === "session") this.#update(agent, message.session)
    else if (message.type === "gone") this.#forget(agent, message.sessionID)
    else this.#answer(agent, message.ref, message.error)
  }

  #update(agent: Peer, session: Session): void {
    const known = this.#sessions.get(session.id)
    if (!known && this.#sessions.size >= LIMITS.sessions) throw new Error(`The hub holds ${LIMITS.sessions} sessions.`)
    const pet = known?.pet ?? petFor(session.id, this.#names)
    this.#names.add(pet.name)
    this.#sessions.set(session.id, { agent, session, pet })
    for (const viewer of this.#viewers) viewer.send({ type: "session", session, pet })
  }

  #forget(agent: Peer, sessionID: string): void {
    const known = this.#sessions.get(sessionID)
    if (known?.agent !== agent) return
    this.#sessions.delete(sessionID)
    this.#names.delete(known.pet.name)
    for (const viewer of this.#viewers) viewer.send({ type: "gone", sessionID })
  }

  #forward(viewer: Peer, message: Command): void {
    const agent = this.#sessions.get(message.sessionID)?.agent
    if (!agent) return viewer.send({ type: "result", ref: message.ref, error: ENDED })
    const ref = ++this.#lastRef
    this.#unanswered.set(ref, { agent, viewer, ref: message.ref })
    agent.send({ ...message, ref })
  }

  #answer(agent: Peer, ref: number, error: string | undefined): void {
    const asked = this.#unanswered.get(ref)
    if (asked?.agent !== agent) return
    this.#unanswered.delete(ref)
    asked.viewer.send({ type: "result", ref: asked.ref, error })
  }
}

function parse<Message>(schema: ZodType<Message>, text: string): Message {
  const parsed = schema.safeParse(JSON.parse(text))
  if (!parsed.success) throw new Error(prettifyError(parsed.error))
  return parsed.data
}
