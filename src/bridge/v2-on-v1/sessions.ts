import type { PermissionRule } from "@opencode/client"
import type { Agent } from "@opencode-ai/sdk/v2"
import { RecentMap } from "../../contract/recent.ts"
import type * as V1 from "../../contract/v1.ts"
import type { Selection } from "../../translate/history.ts"
import { tokensToV2 } from "../../translate/history-to-v2.ts"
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

function sum(...both: [V1.Session["tokens"], V1.Session["tokens"]]): V1.Session["tokens"] {
  const [a, b] = [tokensToV2(both[0]), tokensToV2(both[1])]
  const cache = { read: a.cache.read + b.cache.read, write: a.cache.write + b.cache.write }
  return { input: a.input + b.input, output: a.output + b.output, reasoning: a.reasoning + b.reasoning, cache }
}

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
      // OpenCode 1 adds a step's usage to its session without an event.
      "message.part.updated": ({ part }) => {
        const info = part.type === "step-finish" && this.#infos.get(part.sessionID)
        if (info) keep({ info: { ...info, cost: (info.cost ?? 0) + part.cost, tokens: sum(info.tokens, part.tokens) } })
      },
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

  /** The session, if its events have been heard. */
  known(sessionID: string): V1.Session | undefined {
    return this.#infos.get(sessionID)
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
