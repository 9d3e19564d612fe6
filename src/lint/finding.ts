import type { Edit, Fault, Place, Rule, Severity, Source, Span } from "./rule.ts"
import { moduleOf } from "./syntax/module.ts"

export interface Finding {
  rule: string
  severity: Severity
  /** An absolute path. */
  file: string
  /** Lines and columns count from 1. The end is the first position past the fault. */
  line: number
  column: number
  endLine: number
  endColumn: number
  message: string
  consequence: string
  fix: string
  /** What `--fix` would change, by offset in the file's text. */
  edits: Edit[]
}

const lineStarts = new WeakMap<Source, number[]>()

function startsOf(source: Source): number[] {
  let starts = lineStarts.get(source)
  if (starts) return starts
  const { text } = source
  lineStarts.set(source, (starts = [text.startsWith("\uFEFF") ? 1 : 0]))
  for (let index = text.indexOf("\n"); index >= 0; index = text.indexOf("\n", index + 1)) starts.push(index + 1)
  return starts
}

export function positionIn(source: Source, offset: number): [line: number, column: number] {
  const starts = startsOf(source)
  let [low, high] = [0, starts.length - 1]
  while (low < high) {
    const middle = (low + high + 1) >> 1
    if ((starts[middle] ?? 0) <= offset) low = middle
    else high = middle - 1
  }
  return [low + 1, Math.max(0, offset - (starts[low] ?? 0)) + 1]
}

export function lineOf(source: Source, line: number): string | undefined {
  const starts = startsOf(source)
  const start = starts[line - 1]
  return start === undefined ? undefined : source.text.slice(start, starts[line]).trimEnd()
}

async function spanOf(at: Place): Promise<Span & { source: Source }> {
  if ("type" in at) return { source: moduleOf(at), start: at.start, end: at.end }
  if (!("keys" in at)) return at
  const { findNodeAtLocation, parseTree } = await import("jsonc-parser")
  const root = parseTree(at.source.text.replace(/^\uFEFF/, " "))
  const { offset = 0, length = 0 } = (root && at.keys.length > 0 && findNodeAtLocation(root, at.keys)) || {}
  return { source: at.source, start: offset, end: offset + length }
}

export async function located(rule: Rule, fault: Fault): Promise<{ finding: Finding; source: Source }> {
  const { at, severity = rule.severity, message, consequence, fix, edits = [] } = fault
  const { source, start, end } = await spanOf(at)
  const [[line, column], [endLine, endColumn]] = [positionIn(source, start), positionIn(source, end)]
  const file = source.path
  return {
    source,
    finding: { rule: rule.id, severity, file, line, column, endLine, endColumn, message, consequence, fix, edits },
  }
}
