import { matchesCommand, nameOf } from "../rules/patterns.ts"
import type { Shell } from "../shell/shell.ts"
import { DOWNLOADED, SECRET, UNKNOWN } from "../shell/text.ts"
import { BUILTINS } from "./builtins.ts"
import { CONTAINERS } from "./containers.ts"
import { COPIERS } from "./copiers.ts"
import { DATABASES } from "./databases.ts"
import { DELETERS } from "./deleters.ts"
import { DISKS } from "./disks.ts"
import { EDITORS } from "./editors.ts"
import { FINDERS } from "./finders.ts"
import { GIT, withoutGitOptions } from "./git.ts"
import { INTERPRETERS, runFile } from "./interpreters.ts"
import { KUBERNETES_DELETING, KUBERNETES_PRINTING } from "./kubernetes.ts"
import { NETWORK } from "./network.ts"
import { PRINTERS } from "./printers.ts"
import type { Program, Programs } from "./program.ts"
import { READERS } from "./readers.ts"
import { TERRAFORM } from "./terraform.ts"
import { WRAPPERS } from "./wrappers.ts"

function byName(tables: Programs[]): Map<string, Program[]> {
  const programs = new Map<string, Program[]>()
  for (const [names, program] of tables.flatMap((table) => Object.entries(table)))
    for (const name of names.split(" ")) programs.set(name, [...(programs.get(name) ?? []), program])
  return programs
}

/** A `--help` among the arguments of these may be a pattern, or meant for the command that they run. */
const PASSING_ON = [BUILTINS, WRAPPERS, CONTAINERS, INTERPRETERS, EDITORS, READERS, FINDERS, PRINTERS]
const TELLING = [...PASSING_ON, KUBERNETES_PRINTING]
const WHEN_TELLING = byName(TELLING)
const WHEN_ACTING = byName([
  ...TELLING,
  DELETERS,
  DISKS,
  COPIERS,
  NETWORK,
  DATABASES,
  GIT,
  TERRAFORM,
  KUBERNETES_DELETING,
])

const ONLY_TELLS =
  /^(?:--help|--version|--dry-?run(?:=(?!none|false).*)?|--what-if|-WhatIf|--preview-only|--pretend|--generate-cli-skeleton|-help)$/
const ASKS_FOR_HELP = /^(?!shutdown)\S+ -h$|^aws help$/

export function runProgram(program: string, args: string[], stdin: string, shell: Shell): string {
  const { inspection } = shell
  if (program.startsWith(DOWNLOADED)) inspection.report("download.run", "a download")
  const name = nameOf(program)
  const onlyTells = args.some((arg) => ONLY_TELLS.test(arg))
  let output = program.includes("/") ? runFile(program, args, stdin, shell) : undefined
  const ownArgs = name === "git" ? withoutGitOptions(args) : args
  for (const { rule, pattern } of onlyTells ? [] : inspection.policy.patternsFor(name)) {
    if (!matchesCommand(pattern, ownArgs) || ASKS_FOR_HELP.test(`${name} ${args.at(-1)}`)) continue
    // A printed secret does harm only if it reaches the model rather than a variable or a pipe.
    if (rule !== "secret.print") inspection.report(rule, [name, ...args].join(" "))
    else if (!inspection.policy.excepts([program, ...args])) output = SECRET
  }
  for (const known of (onlyTells ? WHEN_TELLING : WHEN_ACTING).get(name) ?? []) {
    const printed = known({ name, args, stdin, shell })
    output ??= printed ?? undefined
  }
  return output ?? (stdin.includes(DOWNLOADED) ? `${DOWNLOADED}\n` : `${UNKNOWN}\n`)
}
