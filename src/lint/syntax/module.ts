import { type ParseResult, parseSync, rawTransferSupported } from "oxc-parser"
import type { Source, Span } from "../rule.ts"
import type { Export } from "./exports.ts"
import { MAX_NESTING, nestsTooDeeply } from "./nesting.ts"
import type { Identifier, Node } from "./nodes.ts"
import { notesOn } from "./notes.ts"
import { indexed, type Tree } from "./tree.ts"

export interface Import {
  specifier: string
  start: number
  end: number
  /** The local names of an `import`. TypeScript drops one whose names are only used as types. */
  names: string[]
  dynamic: boolean
}

export interface ModuleHost {
  /** The module that a relative import names. */
  resolve(from: Module, specifier: string): Module | undefined
  /** Whether the job is large enough to repay the start-up of the parser's faster transfer. */
  isLarge: boolean
}

type SyntaxFault = Span & { message: string }

const TOO_DEEP = { message: `It nests more than ${MAX_NESTING} levels deep`, start: 0, end: 0 }

function importsOf({ module }: ParseResult, text: string): Import[] {
  const imports: Import[] = []
  for (const {
    moduleRequest: { value, start, end },
    entries,
  } of module.staticImports) {
    const names = entries.filter((entry) => !entry.isType).map((entry) => entry.localName.value)
    if (names.length > 0 || entries.length === 0) imports.push({ specifier: value, start, end, names, dynamic: false })
  }
  for (const { moduleRequest: request, isType } of module.staticExports.flatMap(({ entries }) => entries)) {
    if (request && !isType)
      imports.push({ specifier: request.value, start: request.start, end: request.end, names: [], dynamic: false })
  }
  for (const {
    moduleRequest: { start, end },
  } of module.dynamicImports) {
    const specifier = /^(["'])([^"'\\]+)\1$/.exec(text.slice(start, end))?.[2]
    if (specifier) imports.push({ specifier, start, end, names: [], dynamic: true })
  }
  return imports
}

/** One source file, which is parsed when something is first asked of it. */
export class Module implements Source {
  readonly path: string
  readonly text: string
  readonly host: ModuleHost
  /** Kept by exports.ts. */
  ownExports: Map<string, Export> | undefined
  allExports: Map<string, Export> | undefined
  #error: SyntaxFault | undefined
  #imports: Import[] | undefined
  #parsed: ParseResult | undefined
  #tree: Tree | undefined

  constructor({ path, text }: Source, host: ModuleHost) {
    this.path = path
    this.text = text
    this.host = host
  }

  get imports(): Import[] {
    return this.#imports ?? this.#read()
  }

  get error(): SyntaxFault | undefined {
    if (!this.#imports) this.#read()
    return this.#error
  }

  #read(): Import[] {
    if (nestsTooDeeply(this.text)) this.#error = TOO_DEEP
    else this.#withinDepth(() => (this.#parsed = this.#parse()))
    return (this.#imports = this.#parsed ? importsOf(this.#parsed, this.text) : [])
  }

  #withinDepth(work: () => void): void {
    try {
      work()
    } catch (error) {
      if (!(error instanceof RangeError)) throw error
      this.#error = TOO_DEEP
    }
  }

  #parse(): ParseResult | undefined {
    const script = /\.[cm]?jsx?$/.test(this.path)
    const parsed = parseSync(this.path, this.text, {
      ...(script && { lang: "jsx" }),
      ...(script && !/\b(import|export|await)\b/.test(this.text) && { sourceType: "commonjs" }),
      preserveParens: false,
      rawTransfer: this.host.isLarge && rawTransferSupported(),
    })
    const [error] = parsed.errors
    if (!error) return parsed
    const { start = 0, end = 0 } = error.labels.at(0) ?? {}
    this.#error = { message: error.message, start, end }
    return undefined
  }

  /** Frees the tree of a file that is unlikely to be looked at. `tree` would parse it again. */
  release(): void {
    this.#parsed = undefined
  }

  /** A file that does not parse has none. */
  get tree(): Tree | undefined {
    if (this.#tree || this.error) return this.#tree
    this.#withinDepth(() => {
      const program = (this.#parsed ?? this.#parse())?.program
      if (!program) return
      notesOn(program).module = this
      this.#tree = indexed(program)
    })
    return this.#tree
  }

  /** Every declaration of, and reference to, a variable of this name. */
  identifiers(name: string): readonly Identifier[] {
    if (!this.#tree && !this.text.includes(name)) return []
    return this.tree?.identifiers.get(name) ?? []
  }
}

export function moduleOf(node: Node): Module {
  while (node.parent) node = node.parent
  return notesOn(node).module as Module
}

export function sourceText(node: Node): string {
  return moduleOf(node).text.slice(node.start, node.end)
}
