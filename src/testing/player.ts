import { causeOf, type Toast } from "../contract/reporter.ts"
import type { Driver, HostEvent, LogEntry, Observer, PermissionReply, PermissionRequest } from "../host/driver.ts"
import type { ScriptedModel, Step } from "../host/model.ts"
import { readTurn } from "./turn.ts"
import type { Host, PermissionPolicy, Turn, TurnOptions } from "./types.ts"

/** Keeps what a host reports, and answers its permission requests. */
export class Recorder implements Observer {
  readonly events: HostEvent[] = []
  readonly logs: LogEntry[] = []
  readonly toasts: Toast[] = []
  readonly permissions: PermissionRequest[] = []
  readonly #policy: PermissionPolicy

  constructor(policy: PermissionPolicy = "once") {
    this.#policy = policy
  }

  event(event: HostEvent): void {
    this.events.push(event)
  }

  log(entry: LogEntry): void {
    this.logs.push(entry)
  }

  toast(toast: Toast): void {
    this.toasts.push(toast)
  }

  async permission(request: PermissionRequest): Promise<PermissionReply> {
    this.permissions.push(request)
    return typeof this.#policy === "function" ? this.#policy(request) : this.#policy
  }
}

export type Player = Pick<Host, "call" | "turn" | "command" | "compact">

export const DEFAULT_PROMPT = "Play the scripted steps."

/** Plays scripted turns on any host. */
export function createPlayer(driver: Driver, model: ScriptedModel, { events }: Recorder): Player {
  async function play(
    steps: readonly Step[],
    options: TurnOptions,
    start: (session: string) => Promise<void>,
  ): Promise<Turn> {
    const { title = "Scripted session", scripts = {} } = options
    const before = { requests: model.requests.length, events: events.length }
    const session = options.session ?? (await driver.createSession(title || undefined))
    model.bySession.set(session, [...steps])
    for (const [word, script] of Object.entries(scripts)) model.byWord.set(word, [...script])
    const error = await start(session).then(() => undefined, causeOf)
    model.bySession.delete(session)
    const seen = { requests: model.requests.slice(before.requests), events: events.slice(before.events) }
    return readTurn({ session, error, ...seen }, model.replies)
  }

  const turn: Player["turn"] = (prompt = DEFAULT_PROMPT, steps = [], options = {}) =>
    play(steps, options, (session) => driver.prompt(session, prompt, options.agent))

  return {
    turn,
    command: (name, args = "", steps = [], options = {}) =>
      play(steps, options, (session) => driver.command(session, name, args)),
    compact: (session) => play([], { session }, () => driver.compact(session)),
    async call(tool, args, options) {
      const { calls, error } = await turn(undefined, [{ tool, args }], options)
      if (!calls[0]) throw new Error(`the turn ended before the call of ${tool}: ${error ?? "the model was not asked"}`)
      return calls[0]
    },
  }
}
