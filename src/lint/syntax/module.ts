import type { Source } from "../rule.ts"
import type { Arena } from "./arena.ts"
import type { Export } from "./exports.ts"
import type { Identifier, Node } from "./nodes.ts"
import { notesOn } from "./notes.ts"
import { type Import, parse, type Parsed } from "./parse.ts"
import { Tree } from "./tree.ts"

export interface ModuleHost {
  /** The module that a relative import names. */
  resolve(from: Module, specifier: string): Module | undefined
  arena: Arena | undefined
}

/** One source file, which is parsed when something is first asked of it. */
export class Module implements Source {
  readonly path: string
  readonly text: string
  readonly host: ModuleHost
  /** Kept by exports.ts. */
  ownExports: Map<string, Export> | undefined
  allExports: Map<string, Export> | undefined
  #parsed: Parsed | undefined
  #tree: Tree | undefined

  constructor({ path, text }: Source, host: ModuleHost) {
    this.path = path
    this.text = text
    this.host = host
  }

  #parse(): Parsed {
    return (this.#parsed ??= parse(this, this.host.arena))
  }

  get imports(): Import[] {
    return this.#parse().imports
  }

  get error(): Parsed["error"] {
    return this.#parse().error
  }

  /** That of a file that does not parse is empty. */
  get tree(): Tree {
    return (this.#tree ??= new Tree(this, this.#parse().statements))
  }

  /** Every declaration of, and reference to, a variable of this name. */
  identifiers(name: string): Identifier[] {
    return this.text.includes(name) ? this.tree.identifiers(name) : []
  }
}

export function moduleOf(node: Node): Module {
  while (node.parent) node = node.parent
  return notesOn(node).module as Module
}

export function sourceText(node: Node): string {
  return moduleOf(node).text.slice(node.start, node.end)
}
