import { type ParseResult, parseSync, type Program, rawTransferSupported } from "oxc-parser"
import type { Source } from "../rule.ts"
import { type Identifier, type Node, walk } from "./nodes.ts"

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
  isLarge(): boolean
}

const MAX_NESTING = 2000
const modules = new WeakMap<Node, Module>()

/** The native parser would overflow its stack, and take the process with it. */
function nestsTooDeeply(text: string): boolean {
  let depth = 0
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index)
    if (code === 40 || code === 91 || code === 123) depth++
    else if (depth > 0 && (code === 41 || code === 93 || code === 125)) depth--
    if (depth > MAX_NESTING) return true
  }
  return false
}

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

/** One parsed source file. */
export class Module implements Source {
  readonly path: string
  readonly text: string
  readonly host: ModuleHost
  readonly imports: Import[] = []
  error: { message: string; start: number; end: number } | undefined
  #parsed: ParseResult | undefined
  #program: Program | undefined
  readonly #identifiers = new Map<string, Identifier[]>()

  constructor({ path, text }: Source, host: ModuleHost) {
    this.path = path
    this.text = text
    this.host = host
    const parsed = this.#parse()
    if (parsed) this.imports = importsOf(parsed, text)
    this.#parsed = parsed
  }

  #parse(): ParseResult | undefined {
    const tooDeep = { message: `It nests more than ${MAX_NESTING} levels deep`, start: 0, end: 0 }
    if (nestsTooDeeply(this.text)) return void (this.error = tooDeep)
    const script = /\.[cm]?jsx?$/.test(this.path)
    const options = {
      ...(script && { lang: "jsx" as const }),
      ...(script && !/\b(import|export|await)\b/.test(this.text) && { sourceType: "commonjs" as const }),
      preserveParens: false,
      rawTransfer: this.host.isLarge() && rawTransferSupported(),
    }
    try {
      const parsed = parseSync(this.path, this.text, options)
      const [error] = parsed.errors
      if (!error) return parsed
      const { start = 0, end = 0 } = error.labels.at(0) ?? {}
      this.error = { message: error.message, start, end }
    } catch (error) {
      if (!(error instanceof RangeError)) throw error
      this.error = tooDeep
    }
    return undefined
  }

  /** Frees the tree of a file that is unlikely to be looked at. `program` would parse it again. */
  release(): void {
    this.#parsed = undefined
  }

  /** The tree, with each node's `parent` set. A file that does not parse has none. */
  get program(): Program | undefined {
    if (this.#program || this.error) return this.#program
    const program = (this.#parsed ?? this.#parse())?.program
    if (!program) return undefined
    modules.set(program, this)
    walk(program, (node, parent) => {
      node.parent = parent
      if (node.type !== "Identifier") return true
      if (isVariable(node, parent)) {
        const same = this.#identifiers.get(node.name)
        if (same) same.push(node)
        else this.#identifiers.set(node.name, [node])
      }
      return false
    })
    return (this.#program = program)
  }

  /** Every declaration of, and reference to, a variable of this name. */
  identifiers(name: string): readonly Identifier[] {
    return (this.program && this.#identifiers.get(name)) ?? []
  }
}

function isVariable(node: Node, parent: Node): boolean {
  switch (parent.type) {
    case "MemberExpression":
      return parent.computed || parent.object === node
    case "Property":
    case "PropertyDefinition":
    case "MethodDefinition":
      return parent.computed || parent.value === node
    case "ImportSpecifier":
    case "ExportSpecifier":
      return parent.local === node
    default:
      return true
  }
}

export function moduleOf(node: Node): Module {
  while (node.parent) node = node.parent
  return modules.get(node) as Module
}

export function sourceText(node: Node): string {
  return moduleOf(node).text.slice(node.start, node.end)
}
