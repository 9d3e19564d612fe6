import { check, runForModel } from "./plugins/guard/check.ts"
import { Policy } from "./plugins/guard/policy.ts"

export interface CommandCheck {
  verdict: "allow" | "block"
  /** The rule that was broken, such as `git.force-push`. */
  rule?: string
  /** Why the command is refused, and what to do instead. */
  reason?: string
}

const policy = new Policy()

/** What the guard, with its default settings, makes of a shell command. Nothing is run, and no file is opened. */
export function checkCommand({ command, cwd = process.cwd() }: { command: string; cwd?: string }): CommandCheck {
  if (typeof command !== "string") throw new TypeError(`checkCommand needs a "command" string, not ${typeof command}.`)
  const decision = check(policy, cwd, (shell) => runForModel(shell, command))
  return decision.verdict === "allow" ? decision : { ...decision, verdict: "block" }
}
