import type { Entry } from "./format.ts"

interface ScriptCall {
  tool: string
  input?: unknown
}

/**
 * The calls that an `execute` result lists and no hook of the audit saw:
 * those that an earlier plugin blocked, and the script's `fetch()`, which fires no hook.
 */
export function unseenCalls(listed: unknown, seen: ScriptCall[]): (ScriptCall & Pick<Entry, "outcome">)[] {
  let unseen = (Array.isArray(listed) ? (listed as (ScriptCall & { status: string })[]) : [])
    .map((call) => ({ ...call, tool: call.tool.replaceAll(".", "_") }))
    .sort((a, b) => Number(b.status === "completed") - Number(a.status === "completed"))
  let unmatched = seen
  // An earlier plugin may have changed the input, so what is left after the first round is paired by name.
  for (const keyOf of [
    (call: ScriptCall) => call.tool + JSON.stringify(call.input ?? {}),
    (call: ScriptCall) => call.tool,
  ]) {
    const waiting = new Map<string, ScriptCall[]>()
    for (const call of unmatched) {
      const key = keyOf(call)
      if (!waiting.get(key)?.push(call)) waiting.set(key, [call])
    }
    unseen = unseen.filter((call) => !waiting.get(keyOf(call))?.pop())
    unmatched = [...waiting.values()].flat()
  }
  return unseen.map(({ tool, input, status }) => {
    const stopped = status === "error" && tool !== "fetch"
    return { tool, input, outcome: status === "completed" ? status : stopped ? "blocked" : "error" }
  })
}
