import type { SessionInfo } from "@opencode/client"
import { RecentMap } from "../../../contract/recent.ts"
import { sessionToV2 } from "../../../translate/history-to-v2.ts"
import { defined } from "../../../translate/records.ts"
import type { EventHandlers } from "../bridge.ts"
import { SESSIONS_KEPT } from "../sessions.ts"
import type { Emit } from "./index.ts"

/** OpenCode 1 sends the whole session on any change. OpenCode 2 has an event for each kind. */
function emitChanges(before: SessionInfo, now: SessionInfo, emit: Emit): void {
  const sessionID = now.id
  const differs = (key: keyof SessionInfo): boolean => JSON.stringify(before[key]) !== JSON.stringify(now[key])
  if (differs("title")) emit("session.renamed", { sessionID, title: now.title })
  if (differs("agent") && before.agent)
    emit("session.agent.selected", { sessionID, agent: now.agent, previous: before.agent })
  if (differs("model") && before.model)
    emit("session.model.selected", { sessionID, model: now.model, previous: before.model })
  if (differs("metadata")) emit("session.metadata.updated", { sessionID, metadata: now.metadata ?? {} })
  if (differs("permissions")) emit("session.permissions", { sessionID, permissions: now.permissions ?? [] })
  if (!before.time.archived !== !now.time.archived)
    emit(now.time.archived ? "session.archived" : "session.unarchived", { sessionID })
}

export function sessionEvents(emit: Emit): EventHandlers {
  const seen = new RecentMap<string, SessionInfo>(SESSIONS_KEPT)
  return {
    "session.created"({ info }) {
      const session = sessionToV2(info)
      const { id: sessionID, projectID, location, parentID, title, agent, model, metadata, permissions } = session
      const { slug, version } = info
      seen.set(sessionID, session)
      emit(
        "session.created",
        defined({
          sessionID,
          projectID,
          location,
          parentID,
          slug,
          title,
          agent,
          model,
          metadata,
          permissions,
          version,
        }),
      )
    },
    "session.updated"({ info }) {
      const [before, now] = [seen.get(info.id), sessionToV2(info)]
      seen.set(info.id, now)
      if (before) emitChanges(before, now, emit)
    },
    "session.deleted"({ info }) {
      seen.delete(info.id)
      emit("session.deleted", { sessionID: info.id })
    },
  }
}
