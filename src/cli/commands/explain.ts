import path from "node:path"
import type { Command } from "commander"
import { isRecord } from "../../contract/record.ts"
import { check, runForModel } from "../../plugins/guard/check.ts"
import { Policy } from "../../plugins/guard/policy.ts"
import type { Settings } from "../../plugins/guard/settings.ts"
import { projectAt } from "../project.ts"

interface Options {
  cwd: string
  defaults?: boolean
  json?: boolean
}

async function settingsAt(directory: string): Promise<Settings | undefined> {
  const { guard } = (await projectAt(directory)).options
  if (!isRecord(guard)) return undefined
  const [{ usableSettings }, schema] = await Promise.all([
    import("../../plugins/settings.ts"),
    import("../../plugins/guard/settings.ts"),
  ])
  return usableSettings("guard", schema.default, guard, (cause) => console.error(`plugspan: ${cause}`)) as Settings
}

async function explain(command: string, { cwd, defaults, json }: Options): Promise<void> {
  const directory = path.resolve(cwd)
  const policy = new Policy(defaults ? undefined : await settingsAt(directory), directory)
  const decision = check(policy, directory, (shell) => runForModel(shell, command))
  if (json) console.log(JSON.stringify(decision))
  else
    console.log(decision.verdict === "allow" ? "allow" : `${decision.verdict} (${decision.rule})\n${decision.reason}`)
  if (decision.verdict !== "allow") process.exitCode = 1
}

export function define(command: Command): void {
  command
    .argument("<command>", "a shell command, in quotes; it is not run")
    .option("--cwd <folder>", "where the command would run", ".")
    .option("--defaults", "ignore the guard's settings in your config")
    .option("--json", "print the verdict, rule and reason as JSON")
    .action(explain)
}
