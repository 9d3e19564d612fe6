import { type ParseResult, type ParserOptions, parseSync } from "oxc-parser"
import type { Source, Span } from "../rule.ts"
import type { Arena } from "./arena.ts"
import { nestingFault } from "./nesting.ts"
import type { Node } from "./nodes.ts"

export interface Import extends Span {
  specifier: string
  /** The local names of an `import`. TypeScript drops one whose names are only used as types. */
  names: string[]
  dynamic: boolean
}

/** A top-level statement that is still in the arena. Only lint's bundle leaves any there: see scripts/bundled-parser.ts. */
export interface Unread extends Span {
  read(): Node
}

export interface Parsed {
  error?: Span & { message: string }
  imports: Import[]
  statements: readonly (Node | Unread)[]
}

const failed = (error: NonNullable<Parsed["error"]>): Parsed => ({ error, imports: [], statements: [] })

function importsOf({ module }: ParseResult, text: string): Import[] {
  const imports: Import[] = []
  for (const { moduleRequest: request, entries } of module.staticImports) {
    const names = entries.filter((entry) => !entry.isType).map((entry) => entry.localName.value)
    if (names.length > 0 || entries.length === 0)
      imports.push({ specifier: request.value, start: request.start, end: request.end, names, dynamic: false })
  }
  for (const { entries } of module.staticExports) {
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

// Without annotations. What little is needed of them is read from the text.
const TYPESCRIPT: ParserOptions = { preserveParens: false, astType: "js" }
const JAVASCRIPT: ParserOptions = { ...TYPESCRIPT, lang: "jsx" }
const COMMONJS: ParserOptions = { ...JAVASCRIPT, sourceType: "commonjs" }

function optionsFor({ path, text }: Source): ParserOptions {
  if (!/\.[cm]?jsx?$/.test(path)) return TYPESCRIPT
  return /\b(import|export|await)\b/.test(text) ? JAVASCRIPT : COMMONJS
}

/** The arena's reader recurses, and a long chain such as `a + b + …` overflows it. */
export function unlessOverflowing<Result>(read: () => Result): Result | undefined {
  try {
    return read()
  } catch (error) {
    if (error instanceof RangeError) return undefined
    throw error
  }
}

/** For a file that has parsed already, but whose tree the arena's reader cannot give. */
export function statementsFromJson(source: Source): Node[] {
  return parseSync(source.path, source.text, optionsFor(source)).program.body
}

/** Without an arena the tree comes as JSON, which starts sooner and takes longer for each file. */
export function parse(source: Source, arena?: Arena): Parsed {
  const { path, text } = source
  const options = optionsFor(source)
  const tooDeep = nestingFault(source, options)
  if (tooDeep) return failed({ message: tooDeep, start: 0, end: 0 })
  const result = unlessOverflowing(() => arena?.parse(source, options)) ?? parseSync(path, text, options)
  const error = result.errors[0]
  if (!error) return { imports: importsOf(result, text), statements: result.program.body }
  const [label] = error.labels
  return failed({ message: error.message, start: label?.start ?? 0, end: label?.end ?? 0 })
}
