import type { Rule } from "../rule.ts"
import { gather } from "../syntax/gather.ts"
import { isCaught, ownNodes } from "../syntax/nodes.ts"

export default {
  id: "event-throws",
  severity: "error",
  summary: "An OpenCode 1 `event` hook that is not async throws",
  *check({ hooks }) {
    const functions = gather(hooks, ({ api, name, functions }) => (api === "v1" && name === "event" ? functions : []))
    for (const at of gather(functions, (fn) => (fn.async ? [] : ownNodes(fn, "ThrowStatement")))) {
      if (isCaught(at)) continue
      yield {
        at,
        message: "A synchronous throw in the event hook stops OpenCode 1's delivery of that event",
        consequence: "It blocks no tool call. It can fail the turn, or hang opencode run.",
        fix: 'Catch the error here. To block a call, throw in "tool.execute.before".',
      }
    }
  },
} satisfies Rule
