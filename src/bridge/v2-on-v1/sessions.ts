import type { PermissionRule } from "@opencode/client"
import type { Agent } from "@opencode-ai/sdk/v2"
import { RecentMap } from "../../contract/recent.ts"
import type * as V1 from "../../contract/v1.ts"
import type { Selection } from "../../translate/history.ts"
import { rulesetToV2 } from "../../translate/permissions.ts"
import { step } from "./api.ts"
import type { Bridge, EventHandlers } from "./bridge.ts"

/** Whose call this is, which OpenCode 1's tool hooks do not say. */
export interface Speaker {
  sessionID: string
  agent: string
  messageID: string
}

/** A message that a plugin sends. */
export interface Outgoing {
  parts: Partial<V1.Part>[]
}

/** The title of the sessions in `generating`. */
export const GENERATING = "plugspan: generate"

/** Far more sessions than are ever at work together. Older ones are looked up again. */
export const SESSIONS_KEPT = 1000

/** What the bridge knows of OpenCode 1's sessions and agents, mostly from its events. */
export class Sessions {
  /** The throwaway sessions in which `session.generate` runs, each with the session that it stands for. */
  readonly generating = new RecentMap<string, string>(SESSIONS_KEPT)
  /** What `switchAgent` and `switchModel` chose, until the session's next message. */
  readonly switched = new RecentMap<string, Partial<Selection>>(SESSIONS_KEPT)
  /** The sessions that a plugin has prompted, and that OpenCode 1 has not reported busy yet. */
  readonly waking = new Set<string>()
  /** While a plugin's command runs, what takes the first message that it sends to that session. */
  readonly commandSinks = new Map<string, (message: Outgoing) => void>()
  readonly handlers: EventHandlers
  #bridge: Bridge
  #infos = new RecentMap<string, V1.Session>(SESSIONS_KEPT)
  #speakers = new RecentMap<string, Speaker>(SESSIONS_KEPT)
  #approved: PermissionRule[] = []
  #agents?: Promise<Agent[]>

  constructor(bridge: Bridge) {
    this.#bridge = bridge
    const keep = ({ info }: { info: V1.Session }): unknown => this.#infos.set(info.id, info)
    this.handlers = {
      "session.created": ({ info }) => {
        if (info.title === GENERATING && info.parentID) this.generating.set(info.id, info.parentID)
        keep({ info })
      },
      "session.updated": keep,
      "session.deleted": ({ info }) => this.#infos.delete(info.id),
      "message.updated": ({ info: { role, sessionID, agent, id, time } }) => {
        if (role === "assistant" && !("completed" in time && time.completed))
          this.#speakers.set(sessionID, { sessionID, agent, messageID: id })
      },
    }
    bridge.onEvents(() => false, this.handlers)
  }

  forget(): void {
    this.#infos.clear()
  }

  async info(sessionID: string): Promise<V1.Session> {
    return this.#infos.get(sessionID) ?? this.#bridge.api("GET", `/session/${step(sessionID)}`)
  }

  speaker(sessionID: string): Speaker {
    return (
      this.#speakers.get(sessionID) ?? { sessionID, agent: this.#infos.get(sessionID)?.agent ?? "build", messageID: "" }
    )
  }

  /** They never change while OpenCode 1 runs. */
  agents(): Promise<Agent[]> {
    return (this.#agents ??= this.#bridge.api<Agent[]>("GET", "/agent").catch((error) => {
      this.#agents = undefined
      throw error
    }))
  }

  /** Notes what the user has allowed "always". */
  approve(rules: readonly PermissionRule[]): void {
    this.#approved.push(...rules)
  }

  /** The permission rules that OpenCode 1 applies to this agent in this session. */
  async rules(sessionID: string, agent: string): Promise<PermissionRule[]> {
    const own = (await this.agents()).find(({ name }) => name === agent)?.permission ?? []
    return [...rulesetToV2([...own, ...((await this.info(sessionID)).permission ?? [])]), ...this.#approved]
  }
}
