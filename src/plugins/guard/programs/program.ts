import type { Shell } from "../shell/shell.ts"

export interface Call {
  name: string
  args: string[]
  stdin: string
  shell: Shell
}

/** Reports what a call would do. It returns what the call would print, if it can tell. */
export type Program = (call: Call) => string | undefined | void

/** Each key lists, with spaces between them, the programs that behave alike. */
export type Programs = Record<string, Program>

/** One entry for each key of `table`, made from that key's value. */
export const programsFrom = <Value>(table: Record<string, Value>, make: (value: Value) => Program): Programs =>
  Object.fromEntries(Object.entries(table).map(([names, value]) => [names, make(value)]))
