import { causeOf } from "../../contract/reporter.ts"
import type { ProjectEvent } from "../../portable/project-events.ts"
import type { Entry } from "./format.ts"

export type Ending = Pick<Entry, "outcome" | "error" | "exit">
type HookResult =
  | { status: "completed"; result: { metadata?: Readonly<Record<string, unknown>> } }
  | { status: "error"; error: unknown }

export const INTERRUPTED: Ending = { outcome: "error", error: "Tool execution interrupted" }

/** How both OpenCodes word a refusal by the user or by a permission rule. */
const REFUSED = /^The user (?:declined|rejected permission|has specified a rule)|^Permission denied: [\w-]+$/
/** Why a call that no hook stopped may still not run. */
const NOT_RUNNABLE = /^(?:No tool named|Tool is not available|Tools are disabled)/

function isRefusal(error: unknown, depth = 0): boolean {
  if (typeof error !== "object" || error === null || depth > 4) return false
  const { _tag, type, error: cause } = error as { _tag?: string; type?: string; error?: unknown }
  return /^permission\./i.test(_tag ?? type ?? "") || REFUSED.test(causeOf(error)) || isRefusal(cause, depth + 1)
}

/** For a call that reached `execute.after`. */
export function endingOfHook(event: HookResult & { tool: string }): Ending {
  if (event.status === "error")
    return { outcome: isRefusal(event.error) ? "blocked" : "error", error: causeOf(event.error) }
  const { exit, error } = event.result.metadata ?? {}
  if (event.tool === "execute" && error === true) return { outcome: "error" }
  return { outcome: "completed", exit: typeof exit === "number" ? exit : undefined }
}

/** For a call that did not. With no `input`, the model never finished writing the call. */
export function endingOfEvent(
  event: ProjectEvent<"session.tool.success" | "session.tool.failed">,
  input: unknown,
): Ending {
  if (event.type === "session.tool.success") return { outcome: "completed" }
  const { error, executed } = event.data
  const failedByItself = executed || input === undefined || error.type === "aborted" || NOT_RUNNABLE.test(error.message)
  return { outcome: isRefusal(error) || !failedByItself ? "blocked" : "error", error: error.message }
}
