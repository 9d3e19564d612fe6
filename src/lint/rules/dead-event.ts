import { EVENTS } from "../../contract/events.ts"
import { V1_HOOKS } from "../../contract/hooks.ts"
import { OTHER } from "../../contract/names.ts"
import type { Generation } from "../../contract/plugins.ts"
import { closestName } from "../../contract/spelling.ts"
import { HOST } from "../model/words.ts"
import type { Rule } from "../rule.ts"
import type { Node } from "../syntax/nodes.ts"

const INSTEAD: Record<Generation, Record<string, string>> = {
  v1: {
    "permission.updated": "permission.asked",
    "session.completed": "session.idle",
    "message.created": "message.updated",
    "session.execution.started": "session.status",
    "session.execution.succeeded": "session.idle",
    "session.execution.failed": "session.error",
    "session.compaction.ended": "session.compacted",
  },
  v2: {
    "session.idle": "session.execution.succeeded",
    "session.status": "session.execution.started",
    "session.error": "session.execution.failed",
    "session.updated": "session.renamed",
    "session.compacted": "session.compaction.ended",
    "message.updated": "session.step.ended",
    "message.part.updated": "session.text.ended",
    "message.part.delta": "session.text.delta",
    "permission.updated": "permission.asked",
    "question.asked": "form.created",
    "file.edited": "session.tool.success",
  },
}

function advice(api: Generation, name: string, meant: string | undefined): string {
  if (meant) return `Listen for "${meant}".`
  if (V1_HOOKS.some((hook) => hook === name)) return "It is a hook: register it as one."
  return EVENTS[OTHER[api]].includes(name)
    ? `Only ${HOST[OTHER[api]]} sends it. Remove this case.`
    : "Log event.type once to see what arrives."
}

function conditionOf(name: Node): Node {
  const { parent } = name
  return parent && /^(Binary|Logical|Array)Expression$/.test(parent.type) ? conditionOf(parent) : name
}

export default {
  id: "dead-event",
  severity: "error",
  summary: "A plugin waits for an event that its OpenCode never sends",
  *check({ listeners }) {
    for (const { api, types } of listeners) {
      const isLive = (name: string): boolean => EVENTS[api].includes(name) || name.startsWith("rpc.")
      for (const { name, at } of types) {
        if (isLive(name)) continue
        const meant = Object.hasOwn(INSTEAD[api], name) ? INSTEAD[api][name] : closestName(name, EVENTS[api])
        // Handling both is how a plugin serves several versions.
        if (types.some((other) => other.name === meant)) continue
        yield {
          at,
          // Beside a live event in one condition, a dead one costs nothing.
          severity:
            types.some((other) => isLive(other.name) && conditionOf(other.at) === conditionOf(at)) && !meant
              ? "warning"
              : undefined,
          message: `${HOST[api]} never sends "${name}"`,
          consequence: "The code that waits for it never runs.",
          fix: advice(api, name, meant),
        }
      }
    }
  },
} satisfies Rule
