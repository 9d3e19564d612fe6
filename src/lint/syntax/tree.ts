import type { Span } from "../rule.ts"
import { gather } from "./gather.ts"
import type { Module } from "./module.ts"
import type { Identifier, Node } from "./nodes.ts"
import { statementsFromJson, unlessOverflowing, type Unread } from "./parse.ts"
import { Statement } from "./statement.ts"

/** After so many searches of the text, one index of everything is cheaper. */
const MAX_SEARCHES = 40

const NAME_PART = /[\w$]/

/** Whether a name at this offset is neither part of a longer one nor the start of a template's `${`. */
function standsAlone(text: string, at: number, name: string): boolean {
  const after = text.charAt(at + name.length)
  if (NAME_PART.test(text.charAt(at - 1) + after)) return false
  return name !== "$" || after !== "{" || /(class|extends|enum) $/.test(text.substring(at - 8, at))
}

/** A module's syntax. A plugin reaches little of most modules, so each top-level statement is read on demand. */
export class Tree {
  /** The parent of the statements. It does not list them. */
  readonly program: Node
  readonly #module: Module
  #places: readonly (Node | Unread)[]
  readonly #statements: (Statement | undefined)[] = []
  #searches = 0
  #byName: Map<string, Statement[]> | undefined

  constructor(module: Module, places: readonly (Node | Unread)[]) {
    this.program = { type: "Program", start: 0, end: module.text.length, parent: null, module } as unknown as Node
    this.#module = module
    this.#places = places
  }

  #statement(index: number): Statement {
    return (this.#statements[index] ??= new Statement(this.#nodeAt(index), this.program))
  }

  #nodeAt(index: number): Node {
    const place = this.#places[index] as Node | Unread
    const node = "read" in place ? unlessOverflowing(place.read) : place
    return node ?? ((this.#places = statementsFromJson(this.#module))[index] as Node)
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

  /** The statements whose text holds this, at a place that passes the test. */
  holding(word: string, test?: typeof standsAlone): Statement[] {
    const { text } = this.#module
    const found: Statement[] = []
    for (let at = text.indexOf(word); at >= 0;) {
      if (test && !test(text, at, word)) {
        at = text.indexOf(word, at + 1)
        continue
      }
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
    if (this.maySearch()) return this.holding(name, standsAlone)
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
