import { notFound } from "../../contract/not-found.ts"
import type * as V1 from "../../contract/v1.ts"
import { sessionToV1 } from "../../translate/history.ts"
import type { V1Message } from "../../translate/messages.ts"
import { defined } from "../../translate/records.ts"
import { SessionStore } from "../session-store.ts"
import { blankSession, VERSIONS } from "../world.ts"

export interface Session {
  info: V1.Session
  messages: V1Message[]
  todos: unknown[]
  /** Whether a message has come that no request has taken along yet. */
  unanswered: boolean
}

/** The stored sessions. Every change is sent as an event. */
export class Sessions extends SessionStore<Session> {
  create(settings: Partial<V1.Session>): V1.Session {
    const blank = sessionToV1(blankSession(this.world, settings.parentID), VERSIONS.v1)
    const info = { ...blank, ...defined(settings) }
    this.all.set(info.id, { info, messages: [], todos: [], unanswered: false })
    this.publish("session.created", { sessionID: info.id, info })
    return info
  }

  update(id: string, changes: Partial<V1.Session>): V1.Session {
    const { info } = this.get(id)
    Object.assign(info, defined(changes), { time: { ...info.time, ...changes.time, updated: Date.now() } })
    this.publish("session.updated", { sessionID: id, info })
    return info
  }

  /** Stores a message with its parts, and announces them. */
  add(session: Session, message: V1Message): void {
    session.messages.push(message)
    this.announce(message)
    for (const part of message.parts) this.savePart(message, part)
  }

  announce({ info }: V1Message): void {
    this.publish("message.updated", { sessionID: info.sessionID, info })
  }

  savePart({ parts }: V1Message, part: V1.Part): void {
    const index = parts.findIndex(({ id }) => id === part.id)
    parts[index < 0 ? parts.length : index] = part
    this.publish("message.part.updated", { sessionID: part.sessionID, part, time: Date.now() })
  }
}

export function lastUser({ messages, info }: Session): V1.UserMessage {
  const message = messages.findLast((each) => each.info.role === "user")
  return (message?.info as V1.UserMessage | undefined) ?? notFound("A user message of the session", info.id)
}

export const textIn = (message: V1Message | undefined): string =>
  message?.parts.findLast((part) => part.type === "text")?.text ?? ""
