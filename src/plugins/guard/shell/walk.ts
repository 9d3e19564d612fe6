import type { AndOr, CompoundList, For, If, PipelineNode, Select, Statement, While } from "unbash"
import { statOf } from "../../../platform/stat.ts"
import { redirected } from "./redirections.ts"
import type { Shell } from "./shell.ts"
import { runSimpleCommand } from "./simple-command.ts"
import { isKnown, linesOf } from "./text.ts"
import { expandText, expandWord, runSubstitutions } from "./words.ts"

export type Node = PipelineNode | AndOr | CompoundList

const isMissing = ({ cwd, inspection }: Shell): boolean => isKnown(cwd) && !inspection.made.has(cwd) && !statOf(cwd)

/** In `make && cd out`, the `cd` depends on a command that may fail. */
function mayStopEarly(node: Node): boolean {
  const first = node.type === "AndOr" ? node.commands[0] : undefined
  return first !== undefined && !(first.type === "Command" && /^(?:cd|pushd|mkdir)$/.test(first.name?.value ?? ""))
}

export function runStatements(statements: readonly Statement[], shell: Shell, stdin: string): string {
  let output = ""
  for (const { command, background } of statements) {
    const { cwd, exits } = shell
    output += walk(command, background ? shell.fork({ background }) : shell, stdin)
    if (shell.cwd === cwd || shell.exits !== exits) continue
    // If a `cd` does not happen and nothing ends the shell, the next statement runs where the shell was.
    if (mayStopEarly(command) || (!shell.stopsOnError && isMissing(shell)))
      shell.otherFolders = [...shell.otherFolders, cwd]
  }
  return output
}

function runFor({ name, wordlist, body }: For | Select, shell: Shell, stdin: string): string {
  let output = ""
  for (const item of new Set(wordlist?.flatMap((word) => expandWord(word, shell)) ?? shell.variable("@"))) {
    shell.assign(name.value, [item])
    output += walk(body, shell, stdin)
  }
  return output
}

/** A loop that reads its input runs once for each line; any other runs once. */
function runWhile({ clause, body }: While, shell: Shell, stdin: string): string {
  const lines = new Set(linesOf(stdin))
  return [...(lines.size > 0 ? lines : [""])].map((line) => walk(clause, shell, line) + walk(body, shell, "")).join("")
}

function conditionally(nodes: readonly Node[], shell: Shell, stdin: string): string {
  const { isConditional } = shell
  shell.isConditional = true
  const output = nodes.map((node) => walk(node, shell, stdin)).join("")
  shell.isConditional = isConditional
  return output
}

/** Only one of the branches runs, so each starts in the same folder, and the shell may end in that of any. */
function runOneOf(branches: readonly Node[][], shell: Shell, stdin: string): string {
  const start = { cwd: shell.cwd, otherFolders: shell.otherFolders }
  const ends = new Set<string>()
  let output = ""
  for (const nodes of branches) {
    const { exits } = Object.assign(shell, start)
    output += conditionally(nodes, shell, stdin)
    if (shell.exits === exits) for (const folder of [shell.cwd, ...shell.otherFolders]) ends.add(folder)
  }
  const [cwd = shell.cwd, ...otherFolders] = ends
  Object.assign(shell, { cwd, otherFolders })
  return output
}

function runIf(node: If, shell: Shell, stdin: string): string {
  const tested = conditionally([node.clause], shell, stdin)
  const others = [...node.elif.map(({ clause, then }) => [clause, then]), node.else ? [node.else] : []]
  return tested + runOneOf([[node.then], ...others], shell, stdin)
}

/** Follows every branch in turn, and returns what the node would print. */
export function walk(node: Node, shell: Shell, stdin: string): string {
  const inTurn = (nodes: readonly (Node | undefined)[]): string =>
    nodes.reduce((output, next) => (next ? output + walk(next, shell, stdin) : output), "")
  switch (node.type) {
    case "Command":
      return runSimpleCommand(node, shell, stdin)
    case "Pipeline":
      if (node.commands.length === 1) return inTurn(node.commands)
      return node.commands.reduce((input, command) => walk(command, shell.fork(), input), stdin)
    case "AndOr":
      return inTurn(node.commands.slice(0, 1)) + conditionally(node.commands.slice(1), shell, stdin)
    case "CompoundList":
      return runStatements(node.commands, shell, stdin)
    case "Subshell":
    case "Coproc":
      return walk(node.body, shell.fork(), stdin)
    case "BraceGroup":
      return walk(node.body, shell, stdin)
    case "Redirected":
      return redirected(node.redirects, shell, stdin, true, (input) => walk(node.command, shell, input))
    case "If":
      return runIf(node, shell, stdin)
    case "Case":
      expandText(node.word, shell)
      return runOneOf(
        node.items.map((item) => [item.body]),
        shell,
        stdin,
      )
    case "For":
    case "Select":
      return runFor(node, shell, stdin)
    case "While":
      return runWhile(node, shell, stdin)
    case "ArithmeticFor":
      for (const part of [node.initialize, node.test, node.update]) if (part) runSubstitutions(part, shell)
      if (node.initialize?.type === "ArithmeticBinary" && node.initialize.left.type === "ArithmeticWord")
        shell.assign(node.initialize.left.value, ["1"])
      return walk(node.body, shell, stdin)
    case "Function":
      shell.inspection.functions.set(node.name.value, node.body)
      return ""
    case "TestCommand":
      if (node.expression.type === "TestUnary") shell.call(["test", expandText(node.expression.operand, shell)])
      else if (node.expression.type === "TestNot") inTurn([{ ...node, expression: node.expression.operand }])
      else if (node.expression.type === "TestLogical")
        inTurn(node.expression.operands.map((expression) => ({ ...node, expression })))
      else runSubstitutions(node, shell)
      return ""
    case "ArithmeticCommand":
      runSubstitutions(node, shell)
      return ""
  }
}
