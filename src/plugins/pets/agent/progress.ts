import { RecentMap } from "../../../contract/recent.ts"
import type { ProjectEvent } from "../../../portable/project-events.ts"
import { LIMITS } from "../protocol/limits.ts"
import type { Request, Session } from "../protocol/messages.ts"
import { clip, requestFor, type ToolInput } from "./request.ts"

export const PROGRESS_EVENTS = [
  "session.created",
  "session.renamed",
  "session.execution.started",
  "session.execution.succeeded",
  "session.execution.failed",
  "session.execution.interrupted",
  "session.text.ended",
  "session.tool.input.started",
  "session.tool.called",
  "permission.asked",
  "permission.replied",
  "form.created",
  "form.replied",
  "form.cancelled",
] as const
export type ProgressEvent = ProjectEvent<(typeof PROGRESS_EVENTS)[number]>

type Facts = Omit<Session, "state" | "request" | "question">

const REMEMBERED_CALLS = 100

/** One session, as its events tell it. */
export class Progress {
  readonly #facts: Facts
  readonly #requests = new Map<string, Request>()
  readonly #questions = new Map<string, string>()
  readonly #inputs = new RecentMap<string, ToolInput>(REMEMBERED_CALLS)
  #running = false
  #answerMessage?: string

  constructor(facts: Facts) {
    this.#facts = facts
  }

  get session(): Session {
    const [request] = this.#requests.values()
    const [question] = this.#questions.values()
    const waiting = request !== undefined || question !== undefined
    return { ...this.#facts, request, question, state: waiting ? "waiting" : this.#running ? "thinking" : "done" }
  }

  apply({ type, data }: ProgressEvent): void {
    const facts = this.#facts
    switch (type) {
      case "session.renamed":
        facts.title = clip(data.title)
        break
      case "session.execution.started":
        this.#running = true
        facts.error = undefined
        break
      case "session.execution.succeeded":
      case "session.execution.interrupted":
      case "session.execution.failed":
        this.#endTurn("error" in data ? clip(data.error.message) : undefined)
        break
      case "session.text.ended":
        this.#addText(data.assistantMessageID, data.text.trim())
        break
      case "session.tool.input.started":
        this.#running = true
        facts.activity = clip(data.name)
        break
      case "session.tool.called":
        this.#inputs.set(data.id, data.input)
        break
      case "permission.asked":
        this.#running ||= data.source !== undefined
        this.#requests.set(data.id, requestFor(data, this.#inputs.get(data.source?.id ?? "")))
        break
      case "permission.replied":
        this.#requests.delete(data.requestID)
        break
      case "form.created": {
        const asked = data.form.fields.map((field) => field.description ?? field.title ?? data.form.title)
        this.#questions.set(data.form.id, clip(asked.join("\n")))
        break
      }
      case "form.replied":
      case "form.cancelled":
        this.#questions.delete(data.id)
    }
  }

  #addText(messageID: string, text: string): void {
    if (!text) return
    const continued = messageID === this.#answerMessage
    this.#facts.answer = clip(continued ? `${this.#facts.answer}\n\n${text}` : text, LIMITS.answer)
    this.#facts.activity = undefined
    this.#answerMessage = messageID
  }

  // A turn that is cut off takes its requests with it, and no event says so.
  #endTurn(error: string | undefined): void {
    this.#running = false
    Object.assign(this.#facts, { activity: undefined, error })
    for (const pending of [this.#requests, this.#questions, this.#inputs]) pending.clear()
  }
}
