import fs from "node:fs"
import { writeAtomically } from "../platform/atomic-write.ts"
import type { Finding } from "./finding.ts"
import type { LintResult } from "./index.ts"
import type { Edit } from "./rule.ts"

/** The fixes that do not touch each other. The rest wait for the next round. */
function separate(findings: readonly Finding[]): Edit[][] {
  const fixes = findings.map(({ edits }) => edits).sort((a, b) => (a[0]?.start ?? 0) - (b[0]?.start ?? 0))
  let reached = -1
  return fixes.filter((edits) => {
    const isClear = (edits[0]?.start ?? -1) > reached
    if (isClear) reached = edits.at(-1)?.end ?? reached
    return isClear
  })
}

function edited(text: string, edits: readonly Edit[]): string {
  const pieces = edits.map((edit, index) => text.slice(edits[index - 1]?.end ?? 0, edit.start) + edit.text)
  return pieces.join("") + text.slice(edits.at(-1)?.end ?? 0)
}

/** Writes the fixes, and returns how many. */
export function applyFixes({ findings, sources }: LintResult): number {
  let count = 0
  for (const { path, text } of sources.values()) {
    const fixes = separate(findings.filter(({ file, edits }) => file === path && edits.length > 0))
    // A file that changed meanwhile, or is not UTF-8, would lose something.
    if (fixes.length === 0 || !fs.readFileSync(path).equals(Buffer.from(text))) continue
    writeAtomically(path, edited(text, fixes.flat()))
    count += fixes.length
  }
  return count
}
