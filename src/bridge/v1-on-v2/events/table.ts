import type { EventType, ProjectEvent } from "../../../portable/project-events.ts"

/** For each OpenCode 2 event, what publishes its OpenCode 1 events. */
export type EventTable = { [Type in EventType]?: (event: ProjectEvent<Type>) => void | Promise<void> }
