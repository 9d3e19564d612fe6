const CONTEXT_LINES = 4

export interface Diff {
  patch: string
  additions: number
  deletions: number
}

const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? []

/** A unified diff of one hunk, from the first line that differs to the last. */
export function diff(name: string, before: string, after: string): Diff {
  const [old, now] = [linesOf(before), linesOf(after)]
  const shared = Math.min(old.length, now.length)
  let head = 0
  while (head < shared && old[head] === now[head]) head++
  let tail = 0
  while (head + tail < shared && old.at(-1 - tail) === now.at(-1 - tail)) tail++

  const lead = old.slice(Math.max(head - CONTEXT_LINES, 0), head)
  const trail = old.slice(old.length - tail).slice(0, CONTEXT_LINES)
  const [removed, added] = [old.slice(head, old.length - tail), now.slice(head, now.length - tail)]
  const range = (changed: string[]): string => {
    const length = lead.length + changed.length + trail.length
    return `${head - lead.length + Math.min(length, 1)},${length}`
  }
  const marked = (mark: string, lines: string[]): string =>
    lines.map((line) => mark + (line.endsWith("\n") ? line : `${line}\n\\ No newline at end of file\n`)).join("")
  const hunk = `@@ -${range(removed)} +${range(added)} @@\n${marked(" ", lead)}${marked("-", removed)}${marked("+", added)}${marked(" ", trail)}`
  return {
    patch: `Index: ${name}\n${"=".repeat(67)}\n--- ${name}\n+++ ${name}\n${before === after ? "" : hunk}`,
    additions: added.length,
    deletions: removed.length,
  }
}
