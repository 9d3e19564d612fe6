import type { Survey } from "./model/survey.ts"
import type { Node } from "./syntax/nodes.ts"

export type Severity = "error" | "warning"

export interface Source {
  path: string
  text: string
}

export interface Span {
  start: number
  end: number
}

export interface Edit extends Span {
  text: string
}

/** A node, a span of a file, or the value at a path in a JSON file. */
export type Place = Node | (Span & { source: Source }) | { source: Source; keys: (string | number)[] }

export interface Fault {
  at: Place
  /** What is wrong. */
  message: string
  /** What the user of the plugin sees because of it. */
  consequence: string
  /** What to do. */
  fix: string
  /** The same as a change to the text, only where it cannot alter code that works. */
  edits?: Edit[] | undefined
  /** Where it differs from the rule's. */
  severity?: Severity | undefined
}

export interface Rule {
  id: string
  severity: Severity
  summary: string
  check(survey: Survey): Iterable<Fault>
}
