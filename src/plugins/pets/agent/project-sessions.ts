import type { Reporter } from "../../../contract/reporter.ts"
import type * as V2 from "../../../contract/v2.ts"
import { sessionOf } from "../../../portable/project-events.ts"
import { isOnV1 } from "../../../portable/generation.ts"
import type { Command, Session } from "../protocol/messages.ts"
import type { PetsSettings } from "../settings.ts"
import { Progress, type ProgressEvent } from "./progress.ts"
import { clip } from "./request.ts"
import { type Agent, openUplink, type Uplink } from "./uplink.ts"

interface Tracked {
  progress: Progress
  lastSent?: string
  linger?: NodeJS.Timeout
}

const RECOVERED_SESSIONS = 50

/** The sessions of one project that have a pet. The hub is first looked for when there is one. */
export class ProjectSessions implements Agent {
  readonly #tracked = new Map<string, Tracked>()
  readonly #ctx: V2.Context
  readonly #lingerMs: number
  readonly #reporter: Reporter
  #uplink?: Uplink
  #closed = false

  constructor(ctx: V2.Context, { lingerMinutes }: PetsSettings, reporter: Reporter) {
    this.#ctx = ctx
    this.#lingerMs = lingerMinutes * 60_000
    this.#reporter = reporter
  }

  sessions(): Session[] {
    return [...this.#tracked.values()].map(({ progress }) => progress.session)
  }

  /** OpenCode 2 starts its plugins again when its config changes, and a request that waits is not announced twice. */
  async recoverRequests(): Promise<void> {
    const { location, permission, session } = this.#ctx
    if (isOnV1(this.#ctx)) return
    const recent = await session.list({ directory: location.directory, order: "desc", limit: RECOVERED_SESSIONS })
    const requests = await Promise.all(recent.data.map(({ id }) => permission.list({ sessionID: id })))
    for (const data of requests.flat()) await this.apply({ type: "permission.asked", data } as ProgressEvent)
  }

  async apply(event: ProgressEvent): Promise<void> {
    const id = sessionOf(event) ?? ""
    const tracked = this.#tracked.get(id) ?? (await this.#meet(id))
    if (!tracked || this.#closed) return
    this.#tracked.set(id, tracked)
    tracked.progress.apply(event)

    const { session } = tracked.progress
    const text = JSON.stringify(session)
    this.#uplink ??= openUplink(this, this.#reporter)
    if (text !== tracked.lastSent) this.#uplink.send({ type: "session", session })
    tracked.lastSent = text
    clearTimeout(tracked.linger)
    tracked.linger = setTimeout(() => this.#expire(id), this.#lingerMs).unref()
  }

  /** A session leaves with its subagents. */
  forget(sessionID: string): void {
    clearTimeout(this.#tracked.get(sessionID)?.linger)
    if (!this.#tracked.delete(sessionID)) return
    for (const { id, parentID } of this.sessions()) if (parentID === sessionID) this.forget(id)
    this.#uplink?.send({ type: "gone", sessionID })
  }

  async obey(command: Command): Promise<unknown> {
    const { sessionID } = command
    switch (command.type) {
      case "reply":
        return this.#ctx.permission.reply({ sessionID, requestID: command.requestID, decision: command.decision })
      case "prompt":
        return this.#ctx.session.prompt({ sessionID, text: command.text })
      case "interrupt":
        return this.#ctx.session.interrupt({ sessionID })
      case "dismiss":
        return this.forget(sessionID)
    }
  }

  close(): void {
    this.#closed = true
    for (const { linger } of this.#tracked.values()) clearTimeout(linger)
    this.#uplink?.stop()
  }

  async #meet(id: string): Promise<Tracked | undefined> {
    // An MCP server's question belongs to no session.
    const info = await this.#ctx.session.get({ sessionID: id }).catch(() => undefined)
    if (!info) return undefined
    const agent = isOnV1(this.#ctx) ? "OpenCode 1" : "OpenCode 2"
    const directory = clip(this.#ctx.location.directory)
    const title = info.title && clip(info.title)
    return { progress: new Progress({ id, parentID: info.parentID, title, agent, directory }) }
  }

  // OpenCode 2's service outlives its terminals, so time is the only sign that a session was left.
  #expire(id: string): void {
    if (this.#isBusy(id)) this.#tracked.get(id)?.linger?.refresh()
    else this.forget(id)
  }

  #isBusy(id: string): boolean {
    return this.sessions().some((session) =>
      session.id === id ? session.state !== "done" : session.parentID === id && this.#isBusy(session.id),
    )
  }
}
