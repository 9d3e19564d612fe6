import { BUILTIN_TOOLS, OTHER, RENAMED_PERMISSIONS, RENAMED_TOOLS } from "../../contract/names.ts"
import type { Generation } from "../../contract/plugins.ts"
import { toolsNamedIn } from "../model/tool-calls.ts"
import { HOST } from "../model/words.ts"
import type { Fault, Rule } from "../rule.ts"
import { rename } from "../syntax/edits.ts"
import { holderOf } from "../syntax/nodes.ts"
import { comparedWith, type Named } from "../syntax/uses.ts"

function* misnamed(
  api: Generation,
  kind: string,
  names: Named[],
  pairs: readonly Record<Generation, string>[],
): Iterable<Fault> {
  for (const { name, at } of names) {
    const lower = name.toLowerCase()
    const meant =
      pairs.find((pair) => pair[OTHER[api]] === lower)?.[api] ?? BUILTIN_TOOLS[api].find((tool) => tool === lower)
    if (!meant || meant === name || names.some((other) => other.name === meant)) continue
    // A name in a constant or a list may serve other code too.
    const isInline = /^(BinaryExpression|SwitchCase)$/.test(holderOf(at)?.type ?? "")
    yield {
      at,
      message: `${HOST[api]} calls this ${kind} "${meant}", not "${name}"`,
      consequence: `The test never matches, so a guard lets every "${meant}" call through.`,
      fix: `Write "${meant}".`,
      unlessTool: name,
      edits: isInline ? rename(at, meant) : undefined,
    }
  }
}

export default {
  id: "wrong-tool-name",
  severity: "error",
  summary: "A hook tests for a tool by the other OpenCode's name",
  *check({ hooks }) {
    for (const hook of hooks) {
      yield* misnamed(hook.api, "tool", toolsNamedIn(hook), RENAMED_TOOLS)
      if (hook.name !== "permission.evaluate") continue
      yield* misnamed(hook.api, "action", comparedWith(hook.uses, "event.action"), RENAMED_PERMISSIONS)
    }
  },
} satisfies Rule
