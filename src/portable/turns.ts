import { RecentMap } from "../contract/recent.ts"
import type * as V2 from "../contract/v2.ts"
import { type ProjectEvent, sessionOf, watchProjectEvents } from "./project-events.ts"

export type TurnState = "started" | "finished" | "failed" | "interrupted" | "permission" | "question" | "answered"

export interface Turn {
  state: TurnState
  sessionID: string
  title?: string
  /** Set for a subagent's session. */
  parentID?: string
  /** The error, what permission is asked for, or the question. */
  detail?: string
  /** The permission request or question, while it waits and when it is answered. */
  requestID?: string
}

const STATES = {
  "session.execution.started": "started",
  "session.execution.succeeded": "finished",
  "session.execution.failed": "failed",
  "session.execution.interrupted": "interrupted",
  "permission.asked": "permission",
  "permission.replied": "answered",
  "form.created": "question",
  "form.replied": "answered",
  "form.cancelled": "answered",
} as const satisfies Record<string, TurnState>
type TurnEventType = keyof typeof STATES

const REMEMBERED = 10_000

function particulars(event: ProjectEvent<TurnEventType>): Pick<Turn, "detail" | "requestID"> {
  switch (event.type) {
    case "session.execution.failed":
      return { detail: event.data.error.message }
    case "permission.asked":
      return { requestID: event.data.id, detail: [event.data.action, ...event.data.resources].join(" ") }
    case "permission.replied":
      return { requestID: event.data.requestID }
    case "form.created": {
      const { id, title, fields } = event.data.form
      return { requestID: id, detail: fields[0]?.description ?? title }
    }
    case "form.replied":
    case "form.cancelled":
      return { requestID: event.data.id }
    default:
      return {}
  }
}

/** Tells once, in order, of each change in the turns of this project's sessions. Returns the function that stops it. */
export function watchTurns(
  ctx: V2.Context,
  onTurn: (turn: Turn) => void | Promise<void>,
  onError: (error: unknown) => void,
): () => void {
  // A turn or a request is open or closed; an event that leaves it as it was is a repeat.
  const isOpen = new RecentMap<string, boolean>(REMEMBERED)
  return watchProjectEvents(ctx, {
    types: Object.keys(STATES) as TurnEventType[],
    onError,
    async onEvent(event) {
      const turn = { state: STATES[event.type], sessionID: sessionOf(event) ?? "", ...particulars(event) }
      const subject = turn.requestID ?? turn.sessionID
      const opens = ["started", "permission", "question"].includes(turn.state)
      if (isOpen.get(subject) === opens) return
      isOpen.set(subject, opens)
      const session = await ctx.session.get({ sessionID: turn.sessionID }).catch(() => undefined)
      await onTurn({ ...turn, title: session?.title, parentID: session?.parentID })
    },
  })
}
