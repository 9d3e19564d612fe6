import { z } from "zod"
import { LIMITS } from "./limits.ts"

const id = z.string().min(1).max(LIMITS.id)
const line = z.string().max(LIMITS.line)

const request = z.object({
  id,
  action: line,
  /** Everything that Allow would permit. Left out when it does not fit, and the request then cannot be allowed. */
  detail: z.string().max(LIMITS.request).optional(),
  /** What Always would permit from now on. Without it, Always is not offered. */
  always: line.optional(),
})

const session = z.object({
  id,
  parentID: id.optional(),
  agent: line,
  directory: line,
  title: line.optional(),
  state: z.enum(["thinking", "waiting", "done"]),
  activity: line.optional(),
  answer: z.string().max(LIMITS.answer).optional(),
  error: line.optional(),
  question: line.optional(),
  request: request.optional(),
})

const result = z.object({ type: z.literal("result"), ref: z.int(), error: line.optional() })
const addressed = { ref: z.int(), sessionID: id }

export const fromAgent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("session"), session }),
  z.object({ type: z.literal("gone"), sessionID: id }),
  result,
])

export const command = z.discriminatedUnion("type", [
  z.object({ type: z.literal("reply"), ...addressed, requestID: id, decision: z.enum(["once", "always", "reject"]) }),
  z.object({ type: z.literal("prompt"), ...addressed, text: z.string().min(1).max(LIMITS.prompt) }),
  z.object({ type: z.literal("interrupt"), ...addressed }),
  z.object({ type: z.literal("dismiss"), ...addressed }),
])

export type Request = z.infer<typeof request>
export type Session = z.infer<typeof session>
export type State = Session["state"]
export type FromAgent = z.infer<typeof fromAgent>
export type Command = z.infer<typeof command>
export type Role = "agent" | "viewer"

export interface Pet {
  name: string
  /** Picks the shape and colour. */
  look: number
}

/** The hub's answer to a message that it did not take. */
export interface Refusal {
  type: "refused"
  reason: string
}

export type ToAgent = Command | Refusal
export type ToViewer =
  | { type: "session"; session: Session; pet: Pet }
  | Exclude<FromAgent, { type: "session" }>
  | Refusal
