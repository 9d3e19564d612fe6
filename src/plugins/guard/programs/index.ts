import { matchesCommand } from "../rules/patterns.ts"
import type { Shell } from "../shell/shell.ts"
import { DOWNLOADED, SECRET, UNKNOWN } from "../shell/text.ts"
import { BUILTINS } from "./builtins.ts"
import { CONTAINERS } from "./containers.ts"
import { COPIERS } from "./copiers.ts"
import { DATABASES } from "./databases.ts"
import { DELETERS } from "./deleters.ts"
import { DISKS } from "./disks.ts"
import { FINDERS } from "./finders.ts"
import { GIT, withoutGitOptions } from "./git.ts"
import { INTERPRETERS, runFile } from "./interpreters.ts"
import { NETWORK } from "./network.ts"
import { PRINTERS } from "./printers.ts"
import type { Program } from "./program.ts"
import { READERS } from "./readers.ts"
import { WRAPPERS } from "./wrappers.ts"

const TABLES = [
  BUILTINS,
  WRAPPERS,
  CONTAINERS,
  INTERPRETERS,
  DELETERS,
  DISKS,
  READERS,
  COPIERS,
  NETWORK,
  DATABASES,
  GIT,
  FINDERS,
  PRINTERS,
]

const BY_NAME = new Map<string, Program[]>()
for (const [names, program] of TABLES.flatMap((table) => Object.entries(table)))
  for (const name of names.split(" ")) BY_NAME.set(name, [...(BY_NAME.get(name) ?? []), program])

const ONLY_TELLS =
  /^(?:--help|--version|--dry-?run(?:=(?!none|false).*)?|--what-if|-WhatIf|--preview-only|--pretend|--generate-cli-skeleton|-help)$/
const ASKS_FOR_HELP = /^(?!shutdown)\S+ -h$|^aws help$/
/** These pass their arguments on, so a `--help` among them is not theirs. */
const PASSES_ARGUMENTS = /^(?:echo|printf|find|xargs|ssh|sudo|env|(?:ba|z)?sh|e?grep|rg|python|node|ruby|perl)$/

/** `/usr/bin/python3.12`, `prisma@5` and `mkfs.ext4` go by `python`, `prisma` and `mkfs`. */
function nameOf(program: string): string {
  const name = program.slice(program.lastIndexOf("/") + 1).toLowerCase()
  return name.replace(/(?<=.)@.*|\.(?:exe|cmd)$|(?<=^(?:python|pypy|ruby|perl|php))[\d.]+$|(?<=^mkfs|^newfs)[._].*/, "")
}

export function runProgram(program: string, args: string[], stdin: string, shell: Shell): string {
  const { inspection } = shell
  if (program.startsWith(DOWNLOADED)) inspection.report("download.run", "a download")
  const name = nameOf(program)
  if (args.some((arg) => ONLY_TELLS.test(arg)) && !PASSES_ARGUMENTS.test(name)) return UNKNOWN

  let output = program.includes("/") ? runFile(program, args, stdin, shell) : undefined
  const ownArgs = name === "git" ? withoutGitOptions(args) : args
  for (const { rule, pattern } of inspection.policy.patternsFor(name)) {
    if (!matchesCommand(pattern, ownArgs) || ASKS_FOR_HELP.test(`${name} ${args.at(-1)}`)) continue
    // A printed secret does harm only if it reaches the model rather than a variable or a pipe.
    if (rule === "secret.print") output = SECRET
    else inspection.report(rule, [name, ...args].join(" "))
  }
  for (const known of BY_NAME.get(name) ?? []) {
    const printed = known({ name, args, stdin, shell })
    output ??= printed ?? undefined
  }
  return output ?? (stdin.includes(DOWNLOADED) ? `${DOWNLOADED}\n` : `${UNKNOWN}\n`)
}
