import { forEachChild, parse, type ParsedScript, type SyntaxNode, type Word, type WordPart } from "unbash"
import { expandBraces } from "./braces.ts"
import { keepWithin, LIMITS } from "./limits.ts"
import { expandParameter } from "./parameters.ts"
import type { Shell } from "./shell.ts"
import { UNKNOWN, UNSET } from "./text.ts"

// While a word is put together, these mark where it splits into fields, and where a field exists though it is empty.
const BREAK = "\uFDD4"
const QUOTES = "\uFDD5"
/** Bash also expands it in an argument such as `of=~/file`. */
const TILDE = /^(\w+=|)~([\w+-]*)(?=[/:]|$)/

function substitute(script: ParsedScript | undefined, shell: Shell, stdin = ""): string {
  return script ? shell.fork().runScript(script, stdin).trimEnd() : UNKNOWN
}

/** Runs the substitutions in a test or a calculation, whose own value does not matter. */
export function runSubstitutions(node: SyntaxNode, shell: Shell): void {
  if (node.type === "Script") substitute(node, shell)
  else forEachChild(node, (child) => runSubstitutions(child, shell))
}

function valuesOf(part: WordPart, shell: Shell): string[] {
  if (part.type === "SimpleExpansion") {
    const values = shell.variable(part.text.slice(1))
    return /[@*]/.test(part.text) ? values : values.slice(0, 1)
  }
  if (part.type === "ParameterExpansion") return expandParameter(part, shell, (word) => expandText(word, shell))
  if (part.type === "CommandExpansion") return [substitute(part.script, shell)]
  runSubstitutions(part, shell)
  return ["1"]
}

function expandPart(part: WordPart, shell: Shell, splits: boolean): string {
  switch (part.type) {
    case "Literal":
    case "Glob":
      return part.value
    case "SingleQuoted":
    case "AnsiCQuoted":
      return QUOTES + part.value
    case "DoubleQuoted":
    case "LocaleString":
      return (/^"\$(?:@|\{\w+\[@\]\})"$/.test(part.text) ? "" : QUOTES) + expandParts(part.parts, shell, false)
    case "BraceExpansion":
      return part.text
    case "ExtendedGlob":
      return part.operator === "!" ? "*" : part.pattern.includes("|") ? `?${UNKNOWN}` : part.pattern
    case "ProcessSubstitution": {
      const file = shell.inspection.pipeFile(substitute(part.script, shell))
      if (part.operator === ">") shell.inspection.readers.set(file, (text) => substitute(part.script, shell, text))
      return file
    }
    default: {
      const values = valuesOf(part, shell).join(BREAK)
      const text = shell.stopsOnUnset ? values.replaceAll(UNSET, "unset") : values
      shell.inspection.countExpanded(text.length)
      return splits ? text.replace(/\s+/g, BREAK) : text
    }
  }
}

function expandParts(parts: readonly WordPart[], shell: Shell, splits: boolean): string {
  let text = ""
  for (const part of parts) text += expandPart(part, shell, splits)
  return text
}

function expandMarked(word: Word, shell: Shell, splits: boolean): string {
  const text = word.parts ? expandParts(word.parts, shell, splits) : word.value
  const [tilde, before, user = ""] = TILDE.exec(word.text) ?? []
  return tilde ? before + shell.homeOf(user) + text.slice(tilde.length) : text
}

const unmarked = (text: string): string => text.replaceAll(QUOTES, "").replaceAll(BREAK, " ")

/** A word where the shell does not split: an assignment, a redirection, an operand of `${…}`. */
export const expandText = (word: Word, shell: Shell): string => unmarked(expandMarked(word, shell, false))

export const expandHereDoc = (parts: readonly WordPart[], shell: Shell): string =>
  unmarked(expandParts(parts, shell, false))

function fieldsOf(word: Word, shell: Shell): string[] {
  const fields = expandMarked(word, shell, true).split(BREAK, LIMITS.words + 1)
  keepWithin("words", fields.length)
  return fields.filter(Boolean).map((field) => field.replaceAll(QUOTES, ""))
}

/** The arguments that a word becomes. Wildcards stay, so that rules can tell `*` from the files it matches. */
export function expandWord(word: Word, shell: Shell): string[] {
  if (!word.parts && !TILDE.test(word.text)) return [word.value]
  if (!word.parts?.some((part) => part.type === "BraceExpansion")) return fieldsOf(word, shell)
  const command = parse(`: ${expandBraces(word.text).join(" ")}`).commands[0]?.command
  if (command?.type !== "Command") return [UNKNOWN]
  return command.args.flatMap((choice) => (choice.type === "Word" ? fieldsOf(choice, shell) : []))
}
