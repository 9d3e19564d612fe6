import type { ParameterExpansionPart, ParameterOperation, Word } from "unbash"
import { hasWildcard, matchesShellPattern } from "../files/wildcards.ts"
import type { Shell } from "./shell.ts"
import { isKnown, UNKNOWN, UNSET, UNSET_TEMPORARY, withoutUnset } from "./text.ts"

const LONGEST_TRIMMED = 1000

function trimmed(value: string, operator: string, pattern: string): string {
  if (value.length > LONGEST_TRIMMED) return UNKNOWN
  const lengths = Array.from({ length: value.length + 1 }, (_, length) => length)
  if (operator.length === 2) lengths.reverse()
  for (const length of lengths) {
    const cut = operator.startsWith("#") ? length : value.length - length
    const [head, tail] = [value.slice(0, cut), value.slice(cut)]
    if (matchesShellPattern(pattern, operator.startsWith("#") ? head : tail))
      return operator.startsWith("#") ? tail : head
  }
  return value
}

function operated(value: string, operation: ParameterOperation, text: (word: Word) => string): string {
  switch (operation.type) {
    case "Remove":
      return trimmed(value, operation.operator, text(operation.operand))
    case "Replace": {
      const [pattern, replacement] = [text(operation.pattern), text(operation.replacement)]
      if (!pattern || hasWildcard(pattern) || value.length > LONGEST_TRIMMED) return value
      return operation.operator === "//"
        ? value.split(pattern).join(replacement)
        : value.replace(pattern, () => replacement)
    }
    case "Slice":
      text(operation.offset)
      return isKnown(value) ? UNKNOWN : value
    default:
      return value
  }
}

/** The values of `${…}`: several for `$@` and for a whole array. `text` expands a word inside it. */
export function expandParameter(part: ParameterExpansionPart, shell: Shell, text: (word: Word) => string): string[] {
  const { parameter, prefix, operation } = part
  const index = part.index ? text(part.index) : /^[@*]$/.test(parameter) ? "@" : "0"
  if (prefix) return [prefix === "#" ? "1" : UNKNOWN]
  const all = shell.variable(parameter)
  const values = /^\d+$/.test(index) ? [all[Number(index)] ?? UNSET] : all
  if (!operation) return values
  if (operation.type !== "Default") return values.map((value) => operated(value, operation, text))
  const isEmpty = withoutUnset(values.join("")) === "" || values[0] === UNSET_TEMPORARY
  if (operation.operator.endsWith("+")) return isEmpty ? [UNSET] : [text(operation.operand)]
  if (!isEmpty) return values
  // `${name:?}` stops the command rather than expand to nothing, so the name only stands for itself.
  if (operation.operator.endsWith("?")) return [parameter]
  const fallback = [text(operation.operand)]
  if (operation.operator.endsWith("=")) shell.assign(parameter, fallback)
  return fallback
}
