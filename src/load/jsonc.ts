import { parse, type ParseError, printParseErrorCode } from "jsonc-parser"

export function parseJsonc(text: string): unknown {
  const errors: ParseError[] = []
  const value: unknown = parse(text, errors, { allowTrailingComma: true })
  if (!errors[0]) return value
  const lines = text.slice(0, errors[0].offset).split("\n")
  const column = (lines.at(-1)?.length ?? 0) + 1
  throw new SyntaxError(`${printParseErrorCode(errors[0].error)} at line ${lines.length}, column ${column}`)
}
