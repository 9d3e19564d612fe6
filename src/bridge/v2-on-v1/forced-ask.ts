// OpenCode 1 asks only where a rule says so. To ask for a shell command that its rules allow, the bridge puts a
// command that never runs in front of it, and adds a rule that asks for that one.
import { randomUUID } from "node:crypto"
import type { PermissionRule } from "@opencode/client"
import type { PermissionRequest } from "@opencode-ai/sdk/v2"
import type * as V1 from "../../contract/v1.ts"
import { permissionRequestToV2, type V2Request } from "../../translate/permission-requests.ts"
import { permissionsToV2 } from "../../translate/permissions.ts"
import { effectOf, isWhollyDenied } from "../../v2/permission-rules.ts"

const ASKING_MARK = "a-plugin-asks-"
/** Matches `bash`. A name of its own keeps the user's `bash` rules as they are, and this one last. */
const RULE_NAME = "b?sh"
const PREFIX = new RegExp(`^: \\|\\| ${ASKING_MARK}\\w+; `)

export function addAskingRule(config: V1.Config): void {
  const own = config.permission as string | Record<string, unknown> | undefined
  const rules: Record<string, unknown> = typeof own === "string" ? { "*": own } : { ...own }
  // A rule after a blanket denial would make OpenCode 1 offer the tool again.
  if (isWhollyDenied(permissionsToV2(rules as never), "shell")) return
  Object.assign(config, { permission: { ...rules, [RULE_NAME]: { [`${ASKING_MARK}*`]: "ask" } } })
}

/** The command in a form that these rules ask for, if there is one. The mark is new each time, so "always" cannot cover it. */
export function askingCommand(command: string, rules: readonly PermissionRule[]): string | undefined {
  const mark = ASKING_MARK + randomUUID().slice(0, 8)
  const renamed = rules.map((rule) => (rule.action === RULE_NAME ? { ...rule, action: "shell" } : rule))
  const asks = effectOf(renamed, "shell", [":", mark]) === "ask"
  return asks && process.platform !== "win32" ? `: || ${mark}; ${command}` : undefined
}

export const withoutAskingMark = (command: string): string => command.replace(PREFIX, "")

/** A request of OpenCode 1's, as plugins see it: without the mark. */
export function requestToV2(asked: PermissionRequest): V2Request {
  const { command } = asked.metadata ?? {}
  if (typeof command !== "string" || !PREFIX.test(command)) return permissionRequestToV2(asked)
  const own = (patterns: string[]): string[] =>
    patterns.filter((pattern) => !/^:( \*)?$/.test(pattern) && !pattern.startsWith(ASKING_MARK))
  const metadata = { ...asked.metadata, command: withoutAskingMark(command) }
  return permissionRequestToV2({ ...asked, patterns: own(asked.patterns), always: own(asked.always), metadata })
}
