import { causeOf, type Reporter } from "../../contract/reporter.ts"
import type * as V2 from "../../contract/v2.ts"
import { watchProjectEvents } from "../../portable/project-events.ts"
import { PROGRESS_EVENTS } from "./agent/progress.ts"
import { ProjectSessions } from "./agent/project-sessions.ts"
import type { PetsSettings } from "./settings.ts"

export default function pets(settings: PetsSettings, reporter: Reporter): V2.Plugin {
  const onError = (error: unknown): void => reporter.problem({ subject: "plugspan pets", cause: causeOf(error) })
  return {
    id: "plugspan.pets",
    setup(ctx) {
      const sessions = new ProjectSessions(ctx, settings, reporter)
      const recovered = sessions.recoverRequests().catch(onError)
      const stopWatching = watchProjectEvents(ctx, {
        types: [...PROGRESS_EVENTS, "session.deleted", "session.moved"],
        onError,
        async onEvent(event) {
          await recovered
          if (event.type === "session.deleted" || event.type === "session.moved") sessions.forget(event.data.sessionID)
          else await sessions.apply(event)
        },
      })
      return () => {
        stopWatching()
        sessions.close()
      }
    },
  }
}
