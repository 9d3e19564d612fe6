import { positionIn } from "./lines.ts"
import type { Edit, Extent, Fault, Place, Rule, Severity } from "./rule.ts"
import { isSuppressed } from "./suppress.ts"
import { moduleOf } from "./syntax/module.ts"
import type { Node } from "./syntax/nodes.ts"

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

export function nodeExtent(at: Node | Extent): Extent {
  return "type" in at ? { source: moduleOf(at), start: at.start, end: at.end } : at
}

export async function extentOf(at: Place): Promise<Extent> {
  if (!("keys" in at)) return at
  const { findNodeAtLocation, parseTree } = await import("jsonc-parser")
  const root = parseTree(at.source.text.replace(/^\uFEFF/, " "))
  const { offset = 0, length = 0 } = (root && at.keys.length > 0 && findNodeAtLocation(root, at.keys)) || {}
  return { source: at.source, start: offset, end: offset + length }
}

/** A fault that a comment suppresses gives none. */
export function findingAt({ source, start, end }: Extent, rule: Rule, fault: Fault<unknown>): Finding | undefined {
  const { severity = rule.severity, message, consequence, fix, edits = [] } = fault
  const [line, column] = positionIn(source, start)
  if (isSuppressed(rule.id, line, source)) return undefined
  const [endLine, endColumn] = positionIn(source, end)
  const file = source.path
  return { rule: rule.id, severity, file, line, column, endLine, endColumn, message, consequence, fix, edits }
}
