import type { PermissionRule } from "@opencode/client"
import { notFound } from "../contract/not-found.ts"
import { newID } from "../translate/ids.ts"
import { effectOf } from "../v2/permission-rules.ts"
import { unlessAborted } from "./activity.ts"
import type { PermissionReply } from "./driver.ts"
import type { World } from "./world.ts"

/** What a tool wants to do. */
export interface Need {
  action: string
  resources: string[]
  /** What the answer "always" allows from then on. */
  save?: string[]
  metadata?: Record<string, unknown>
}

export interface Question extends Need {
  id: string
  sessionID: string
  message?: string
  source?: { type: "tool"; messageID: string; id: string }
}

export interface Announcer {
  asked(question: Question): void
  replied(question: Question, reply: PermissionReply): void
}

/** A request that was rejected. Without feedback for the model, it ends the turn. */
export class Declined extends Error {
  readonly feedback: string | undefined

  constructor(feedback?: string) {
    super(feedback ?? "The user declined this tool call")
    this.feedback = feedback
  }
}

/** The open permission requests, and what the user has allowed for good. */
export class Permissions {
  readonly #open = new Map<string, { question: Question; answer(refusal?: Declined): void }>()
  readonly #saved: PermissionRule[] = []
  readonly #world: World
  readonly #announcer: Announcer

  constructor(world: World, announcer: Announcer) {
    this.#world = world
    this.#announcer = announcer
  }

  get open(): Question[] {
    return Array.from(this.#open.values(), ({ question }) => question)
  }

  effectOf({ action, resources }: Need, rules: readonly PermissionRule[]): PermissionRule["effect"] {
    return effectOf(rules, action, resources) === "deny"
      ? "deny"
      : effectOf([...rules, ...this.#saved], action, resources)
  }

  /** Resolves when the request is allowed. Plugins may answer first; then the user is asked. */
  async ask(request: Omit<Question, "id">, signal: AbortSignal): Promise<void> {
    const question = { id: newID("per"), ...request }
    const { id, sessionID, action, resources } = question
    const answered = new Promise<Declined | undefined>((answer) => this.#open.set(id, { question, answer }))
    const askUser = async (): Promise<Declined | undefined> => {
      await this.#world.activity.settle(() => !this.#open.has(id))
      const reply = this.#open.has(id) && (await this.#world.observer.permission({ id, sessionID, action, resources }))
      if (reply && this.#open.has(id)) this.reply(id, reply)
      return answered
    }
    this.#announcer.asked(question)
    try {
      const refusal = await unlessAborted(signal, Promise.race([answered, askUser()]))
      if (refusal) throw refusal
    } finally {
      this.#open.delete(id)
    }
  }

  reply(id: string, reply: PermissionReply, feedback?: string): void {
    const { question, answer } = this.#open.get(id) ?? notFound("Permission request", id)
    const { action, save = [] } = question
    this.#open.delete(id)
    if (reply === "always")
      this.#saved.push(...save.map((resource) => ({ action, resource, effect: "allow" as const })))
    this.#announcer.replied(question, reply)
    answer(reply === "reject" ? new Declined(feedback) : undefined)
  }
}
