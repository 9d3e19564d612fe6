import type { Rule } from "../rule.ts"

export default {
  id: "event-as-hook",
  severity: "error",
  summary: "An event's name is used as a hook",
  *check({ hooks }) {
    for (const hook of hooks) {
      const { event } = hook
      if (!event) continue
      yield {
        at: hook.at,
        message: `"${event}" is an event, not a hook`,
        consequence: "It is accepted without an error and never called.",
        fix:
          hook.api === "v1"
            ? `Write event: async ({ event }) => { if (event.type === "${event}") … }.`
            : "Read events from ctx.event.subscribe().",
      }
    }
  },
} satisfies Rule
