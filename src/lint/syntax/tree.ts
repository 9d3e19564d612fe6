import type { Span } from "../rule.ts"
import { gather } from "./gather.ts"
import type { Module } from "./module.ts"
import type { Identifier, Node } from "./nodes.ts"
import { parseStatement } from "./parse.ts"
import { Statement } from "./statement.ts"

/** After so many searches of the text, one index of everything is cheaper. */
const MAX_SEARCHES = 40
const MAX_SINGLE_PARSES = 12

/** A module's syntax. A plugin reaches little of most modules, so each top-level statement is read on demand. */
export class Tree {
  /** The parent of the statements. It does not list them. */
  readonly program: Node
  readonly #module: Module
  readonly #places: readonly (Node | Span)[]
  readonly #statements: (Statement | undefined)[] = []
  #searches = 0
  #singleParses = 0
  #byEnd: Map<number, Node> | undefined
  #byName: Map<string, Statement[]> | undefined

  constructor(module: Module, places: readonly (Node | Span)[]) {
    this.program = { type: "Program", start: 0, end: module.text.length, parent: null, module } as unknown as Node
    this.#module = module
    this.#places = places
  }

  #statement(index: number): Statement {
    return (this.#statements[index] ??= new Statement(this.#nodeAt(this.#places[index] as Node | Span), this.program))
  }

  #nodeAt(place: Node | Span): Node | undefined {
    if ("type" in place) return place
    const alone = ++this.#singleParses <= MAX_SINGLE_PARSES && parseStatement(this.#module, place)
    if (alone) return alone
    this.#byEnd ??= new Map(this.#module.parseAgain().map((node) => [node.end, node]))
    return this.#byEnd.get(place.end)
  }

  /** The index of the first statement that ends after the offset. */
  #indexAt(offset: number): number {
    let low = 0
    for (let high = this.#places.length; low < high;) {
      const middle = (low + high) >> 1
      if ((this.#places[middle] as Span).end <= offset) low = middle + 1
      else high = middle
    }
    return low
  }

  around(node: Node): Statement {
    return this.#statement(this.#indexAt(node.start))
  }

  /** The statements whose text holds this. */
  holding(word: string): Statement[] {
    const { text } = this.#module
    const found: Statement[] = []
    for (let at = text.indexOf(word); at >= 0;) {
      const index = this.#indexAt(at)
      const place = this.#places[index]
      if (!place) break
      // Otherwise it is in a comment between two statements.
      if (at >= place.start) found.push(this.#statement(index))
      at = text.indexOf(word, at >= place.start ? place.end : place.start)
    }
    return found
  }

  /** Whether a search of the text is still the cheap way to find something. */
  maySearch(): boolean {
    return ++this.#searches <= MAX_SEARCHES
  }

  /** The statements that may declare or refer to a variable of this name. */
  naming(name: string): Statement[] {
    if (this.maySearch()) return this.holding(name)
    return (this.#byName ??= this.#allNames()).get(name) ?? []
  }

  identifiers(name: string): Identifier[] {
    return gather(this.naming(name), ({ identifiers }) => identifiers.get(name) ?? [])
  }

  #allNames(): Map<string, Statement[]> {
    const byName = new Map<string, Statement[]>()
    for (const index of this.#places.keys()) {
      const statement = this.#statement(index)
      for (const name of statement.identifiers.keys())
        if (!byName.get(name)?.push(statement)) byName.set(name, [statement])
    }
    return byName
  }
}
