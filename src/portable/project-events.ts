import type { OpenCodeEvent } from "@opencode/client"
import { RecentMap } from "../contract/recent.ts"
import type * as V2 from "../contract/v2.ts"
import { isOnV1 } from "./generation.ts"

export type EventType = Exclude<OpenCodeEvent["type"], "server.connected">
export type ProjectEvent<Type extends EventType = EventType> = Extract<OpenCodeEvent, { type: Type }>

export interface EventWatcher<Type extends EventType> {
  /** Every type when left out. */
  types?: readonly Type[]
  /** Lists the stored sessions first, so that deleting one that was not used since is heard too. */
  hearsOldDeletions?: boolean
  /** The next event waits for this call. */
  onEvent(event: ProjectEvent<Type>): void | Promise<void>
  /** Told of a failure in `onEvent`, after which events go on, or in the subscription. */
  onError(error: unknown): void
}

interface Place {
  directory: string
  workspaceID?: string
}
interface AnyEvent {
  type: string
  location?: Place
  data?: { sessionID?: string; location?: Place; form?: { sessionID?: string } }
}

const REMEMBERED_SESSIONS = 10_000
const STORED_SESSIONS = 500
// A deleted session can no longer be looked up, so its project must be known by then.
const TELL_WHERE_A_SESSION_IS: EventType[] = ["session.created", "session.execution.started"]

export function sessionOf(event: { data?: unknown }): string | undefined {
  const { data } = event as AnyEvent
  return data?.sessionID ?? data?.form?.sessionID
}

/**
 * Delivers this project's events in order, and returns the function that stops it.
 * OpenCode 2 sends some session events of every project with no location, so those are placed by their session.
 */
export function watchProjectEvents<Type extends EventType = EventType>(
  ctx: V2.Context,
  { types, hearsOldDeletions, onEvent, onError }: EventWatcher<Type>,
): () => void {
  const stop = new AbortController()
  const sessionIsHere = new RecentMap<string, boolean>(REMEMBERED_SESSIONS)
  const isHere = ({ directory, workspaceID }: Place): boolean =>
    directory === ctx.location.directory && (!workspaceID || workspaceID === ctx.location.workspaceID)

  async function belongsHere(event: AnyEvent): Promise<boolean> {
    const sessionID = sessionOf(event)
    const place = event.data?.location ?? event.location
    if (!sessionID) return !event.location || isHere(event.location)
    let here = place ? isHere(place) : sessionIsHere.get(sessionID)
    if (here === undefined) {
      const session = await ctx.session.get({ sessionID }).catch(() => undefined)
      if (!session) return false
      here = isHere(session.location)
    }
    sessionIsHere.set(sessionID, here)
    // The project that a session leaves hears of the move too.
    return here || (event.location !== undefined && isHere(event.location))
  }

  async function deliver(): Promise<void> {
    const placing = isOnV1(ctx) ? TELL_WHERE_A_SESSION_IS : [...TELL_WHERE_A_SESSION_IS, "session.moved"]
    const subscribed = types && ([...new Set([...types, ...placing])] as [EventType, ...EventType[]])
    for await (const event of ctx.event.subscribe({ types: subscribed, signal: stop.signal })) {
      try {
        const wanted = (await belongsHere(event as AnyEvent)) && (!types || types.includes(event.type as Type))
        if (stop.signal.aborted) return
        if (wanted) await onEvent(event as ProjectEvent<Type>)
      } catch (error) {
        onError(error)
      }
    }
  }

  async function placeStoredSessions(): Promise<void> {
    const { data } = await ctx.session.list({ directory: ctx.location.directory, limit: STORED_SESSIONS })
    for (const { id, location } of data) if (!sessionIsHere.has(id)) sessionIsHere.set(id, isHere(location))
  }

  if (hearsOldDeletions) placeStoredSessions().catch(onError)
  deliver().catch((error: unknown) => stop.signal.aborted || onError(error))
  return () => stop.abort()
}
