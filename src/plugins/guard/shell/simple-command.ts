import type { Assignment, Command } from "unbash"
import { showsInput } from "../programs/readers.ts"
import { redirected } from "./redirections.ts"
import type { Shell } from "./shell.ts"
import { UNSET, UNSET_TEMPORARY } from "./text.ts"
import { expandText, expandWord } from "./words.ts"

/** `export $(cat .env)` and its kin put a file's values into variables, and show nothing. */
const LOADS_VARIABLES = /^(?:export|declare|env|eval|source|\.)$/
const OTHER_VALUES_KEPT = 8

function assign({ name, value, append, index }: Assignment, shell: Shell): string {
  const isArray = value.type === "ArrayValue"
  const values = isArray ? value.elements.flatMap((word) => expandWord(word, shell)) : [expandText(value, shell)]
  const before = append || index ? shell.variable(name, []) : []
  shell.inspection.countExpanded(before.length)
  if (!append && !index) {
    const replaced = shell.variable(name, [])
    if (!shell.isConditional) shell.otherValues = shell.otherValues.filter(([other]) => other !== name)
    else if (replaced.length > 0)
      shell.otherValues = [...shell.otherValues.slice(1 - OTHER_VALUES_KEPT), [name, replaced]]
  }
  shell.assign(name, isArray || index ? [...before, ...values] : [(before[0] ?? "") + values.join("")])
  return `${name}=${values.join(" ")}`
}

function expandArguments(command: Command, shell: Shell): string[] {
  const words = command.name ? expandWord(command.name, shell) : []
  for (const argument of command.args) {
    if (argument.type === "Assignment") words.push(assign(argument, shell))
    else for (const word of expandWord(argument, shell)) words.push(word)
  }
  // Without quotes, an unset variable leaves `cd` with no argument, and so it goes home.
  const isUnset = words.at(-1) === UNSET || words.at(-1) === UNSET_TEMPORARY
  if (words[0] === "cd" && isUnset && !command.args.at(-1)?.text.includes('"')) words.pop()
  return words
}

function runOnce(command: Command, shell: Shell, stdin: string): string {
  const words = LOADS_VARIABLES.test(command.name?.value ?? "")
    ? shell.loadingSecrets(() => expandArguments(command, shell))
    : expandArguments(command, shell)
  const assignments = command.prefix.filter((item) => item.type === "Assignment")
  const own = words.length > 0 && assignments.length > 0 ? shell.fork() : shell
  for (const assignment of assignments) assign(assignment, own)
  // `read` sets variables of this shell, whatever `IFS=` stands before it.
  const runner = words[0] === "read" ? shell : own
  if (command.redirects.length === 0) return runner.call(words, stdin)
  return shell.inspection.within(words, () =>
    redirected(command.redirects, shell, stdin, showsInput(words), (input) =>
      words.length > 0 ? runner.call(words, input) : input,
    ),
  )
}

export function runSimpleCommand(command: Command, shell: Shell, stdin: string): string {
  for (const [name, values] of shell.otherValues) {
    if (!command.args.some(({ text }) => text.includes(`$${name}`) || text.includes(`\${${name}`))) continue
    const otherwise = shell.fork({ otherValues: [] })
    otherwise.assign(name, values)
    runOnce(command, otherwise, stdin)
  }
  return runOnce(command, shell, stdin)
}
