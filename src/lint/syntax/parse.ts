import { type ParseResult, type ParserOptions, parseSync, rawTransferSupported } from "oxc-parser"
import type { Source, Span } from "../rule.ts"
import { MAX_NESTING, nestsTooDeeply } from "./nesting.ts"
import type { Node } from "./nodes.ts"

export interface Import extends Span {
  specifier: string
  /** The local names of an `import`. TypeScript drops one whose names are only used as types. */
  names: string[]
  dynamic: boolean
}

export interface Parsed {
  error?: Span & { message: string }
  imports: Import[]
  /** The top-level statements: whole, or only their places if the file was skimmed. */
  statements: readonly (Node | Span)[]
}

/** `json` starts fastest, `raw` is fastest for each file, and `skim` leaves the tree in the parser. */
export type Transfer = "json" | "raw" | "skim"

const failed = (error: NonNullable<Parsed["error"]>): Parsed => ({ error, imports: [], statements: [] })
const TOO_DEEP = failed({ message: `It nests more than ${MAX_NESTING} levels deep`, start: 0, end: 0 })

function importsOf({ module }: ParseResult, text: string): Import[] {
  const imports: Import[] = []
  for (const { moduleRequest: request, entries } of module.staticImports) {
    const all = [...entries]
    const names = all.filter((entry) => !entry.isType).map((entry) => entry.localName.value)
    if (names.length > 0 || all.length === 0)
      imports.push({ specifier: request.value, start: request.start, end: request.end, names, dynamic: false })
  }
  for (const { entries } of text.includes("from") ? module.staticExports : []) {
    for (const { moduleRequest: request, isType } of entries) {
      if (request && !isType)
        imports.push({ specifier: request.value, start: request.start, end: request.end, names: [], dynamic: false })
    }
  }
  for (const { moduleRequest: request } of module.dynamicImports) {
    const { start, end } = request
    const specifier = /^(["'])([^"'\\]+)\1$/.exec(text.slice(start, end))?.[2]
    if (specifier) imports.push({ specifier, start, end, names: [], dynamic: true })
  }
  return imports
}

function optionsFor({ path, text }: Source, transfer: Transfer): ParserOptions & { experimentalLazy: boolean } {
  const isRaw = transfer !== "json" && rawTransferSupported()
  const options: ReturnType<typeof optionsFor> = {
    preserveParens: false,
    // Without annotations. What little is needed of them is read from the text.
    astType: "js",
    rawTransfer: isRaw && transfer === "raw",
    experimentalLazy: isRaw && transfer === "skim",
  }
  if (/\.[cm]?jsx?$/.test(path)) {
    options.lang = "jsx"
    if (!/\b(import|export|await)\b/.test(text)) options.sourceType = "commonjs"
  }
  return options
}

function read(result: ParseResult, text: string, isSkimmed: boolean): Parsed {
  const [error] = result.errors
  if (error) {
    const [label] = error.labels
    return failed({ message: error.message, start: label?.start ?? 0, end: label?.end ?? 0 })
  }
  const { body } = result.program
  return {
    imports: importsOf(result, text),
    statements: isSkimmed ? Array.from(body, ({ start, end }) => ({ start, end })) : body,
  }
}

function parsed(source: Source, text: string, transfer: Transfer): Parsed {
  const options = optionsFor(source, transfer)
  let result: (ParseResult & { dispose?(): void }) | undefined
  try {
    result = parseSync(source.path, text, options)
    return read(result, text, options.experimentalLazy)
  } catch (error) {
    // The raw reader recurses, and a long chain such as `a + b + …` overflows it.
    if (error instanceof RangeError) return TOO_DEEP
    throw error
  } finally {
    result?.dispose?.()
  }
}

export function parse(source: Source, transfer: Transfer): Parsed {
  return nestsTooDeeply(source.text) ? TOO_DEEP : parsed(source, source.text, transfer)
}

/** One statement of a skimmed file. Blanks keep it at its offset. */
export function parseStatement(source: Source, { start, end }: Span): Node | undefined {
  return parsed(source, " ".repeat(start) + source.text.slice(start, end), "raw").statements[0] as Node | undefined
}
