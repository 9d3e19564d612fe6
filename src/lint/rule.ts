import type { Project } from "./model/project.ts"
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

export type Extent = Span & { source: Source }
/** An extent, or the value at a path in a JSON file. */
export type Place = Extent | { source: Source; keys: (string | number)[] }

export interface Fault<At = Node | Extent> {
  at: At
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
  /** It is no fault if any of the files defines a tool of this name. */
  unlessTool?: string
}

export interface Rule {
  id: string
  severity: Severity
  summary: string
  /** Runs on each batch of source files. */
  check?(survey: Survey): Iterable<Fault>
  /** Runs once, after the batches. */
  checkProject?(project: Project): Iterable<Fault<Place>>
}
