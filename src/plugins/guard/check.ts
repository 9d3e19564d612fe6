import { causeOf } from "../../contract/reporter.ts"
import { Places, resolvePath } from "./files/places.ts"
import { Inspection } from "./inspection.ts"
import type { Decision, Policy } from "./policy.ts"
import { Unreadable } from "./shell/limits.ts"
import { Shell } from "./shell/shell.ts"
import { SECRET } from "./shell/text.ts"

/** Follows `job` in a new shell in `directory`, and decides on what it found. What cannot be followed is refused. */
export function check(policy: Policy, directory: string, job: (shell: Shell) => void): Decision {
  const cwd = resolvePath(".", directory)
  const inspection = new Inspection(policy, new Places(cwd))
  try {
    job(new Shell(inspection, cwd))
  } catch (error) {
    inspection.report(error instanceof Unreadable ? error.rule : "shell.limit", causeOf(error))
  }
  return policy.decide(inspection.findings)
}

/** A command whose output goes to the model. */
export function runForModel(shell: Shell, command: string): void {
  if (!shell.run(command).includes(SECRET)) return
  shell.inspection.within(command.trim().split(/\s+/), () => shell.inspection.report("secret.print", ""))
}
