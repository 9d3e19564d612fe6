import type { SessionInfo, SessionMessageInfo } from "@opencode/client"
import { RecentMap } from "../../contract/recent.ts"
import type * as V1 from "../../contract/v1.ts"
import { historyToV1, selectionOf, sessionToV1, type HistoryContext, type Selection } from "../../translate/history.ts"
import type { V1Message } from "../../translate/messages.ts"
import type { Bridge } from "./bridge.ts"

/** What OpenCode 2 cannot be asked about a session. */
export interface SessionMemory {
  /** As plugins last saw it. A deleted session cannot be looked up. */
  info?: V1.Session
  lastUser?: V1.UserMessage
  /** Messages that wait in the inbox. OpenCode 1 lists them at once, OpenCode 2 only after the next turn starts. */
  waiting?: SessionMessageInfo[]
  /** The ids of messages that plugins are sending. */
  sending?: Set<string>
  /** A compaction has begun, and no request has followed it yet. */
  compacting?: boolean
  /** The summary is being generated from a plugin's prompt. */
  summarising?: boolean
  /** The bridge itself ends this turn, so that is no error. */
  stopping?: boolean
}

const REMEMBERED = 500
/** Whole conversations are large. They are not stored, since a copy would outlive a deleted session. */
const COMPACTED_KEPT = 16
const BUSY_AT_ONCE = 100

export function isBusy({ time }: SessionInfo): boolean {
  return (time.busy ?? 0) > (time.idle ?? 0)
}

function isCompacted(message: SessionMessageInfo): boolean {
  return message.type === "compaction" && message.status === "completed"
}

/** Reads OpenCode 2's sessions in OpenCode 1's shapes. */
export class Sessions {
  #memory = new RecentMap<string, SessionMemory>(REMEMBERED)
  #compacted = new RecentMap<string, SessionMessageInfo[]>(COMPACTED_KEPT)
  #bridge: () => Bridge

  constructor(bridge: () => Bridge) {
    this.#bridge = bridge
  }

  memory(sessionID: string): SessionMemory {
    const memory = this.#memory.get(sessionID) ?? {}
    this.#memory.set(sessionID, memory)
    return memory
  }

  forget(sessionID: string): void {
    this.#memory.delete(sessionID)
    this.#compacted.delete(sessionID)
  }

  toV1(session: SessionInfo): V1.Session {
    return sessionToV1(session, this.#bridge().ctx.app.version)
  }

  context(sessionID: string): HistoryContext {
    const { directory, worktree, tools } = this.#bridge()
    return { sessionID, directory, worktree, tools: tools.v1 }
  }

  /** The ids of this project's sessions that are in a turn. They are among those updated last. */
  async busy(): Promise<string[]> {
    const { ctx, directory } = this.#bridge()
    return (await ctx.session.list({ directory, limit: BUSY_AT_ONCE })).data.filter(isBusy).map(({ id }) => id)
  }

  /** The agent and model that would answer now. A new session has chosen neither. */
  async selection(sessionID: string): Promise<Selection> {
    const { ctx } = this.#bridge()
    const session = await ctx.session.get({ sessionID })
    if (session.agent && session.model) return selectionOf(session.agent, session.model)
    const { data: agents } = await ctx.agent.list()
    // OpenCode 2 lists the default agent first.
    const agent = agents.find(({ id, mode, hidden }) =>
      session.agent ? id === session.agent : mode !== "subagent" && !hidden,
    )
    const model = session.model ?? agent?.model ?? (await ctx.model.default()).data
    return selectionOf(session.agent ?? agent?.id ?? "build", { providerID: "", id: "", ...model })
  }

  async #stored(sessionID: string): Promise<SessionMessageInfo[]> {
    const current = await this.#bridge().ctx.session.context({ sessionID })
    const kept = this.#compacted.get(sessionID)
    const compaction = kept && current.find(isCompacted)
    if (!compaction) return current
    // What is newer than the compaction and no longer listed was reverted.
    const ids = new Set(current.map(({ id }) => id))
    return [...kept.filter(({ id, time }) => !ids.has(id) && time.created <= compaction.time.created), ...current]
  }

  async keepBeforeCompaction(sessionID: string): Promise<void> {
    this.#compacted.set(sessionID, await this.#stored(sessionID))
  }

  async history(sessionID: string): Promise<V1Message[]> {
    const stored = await this.#stored(sessionID)
    const memory = this.memory(sessionID)
    memory.waiting = memory.waiting?.filter(({ id }) => !stored.some((message) => message.id === id))
    const messages = [...stored, ...(memory.waiting ?? [])]
    return historyToV1(messages, await this.selection(sessionID), this.context(sessionID))
  }
}
