import type { Source } from "./rule.ts"

function startsOf(source: Source): number[] {
  const notes: Source & { lineStarts?: number[] } = source
  if (notes.lineStarts) return notes.lineStarts
  const { text } = source
  const starts = (notes.lineStarts = [text.startsWith("\uFEFF") ? 1 : 0])
  for (let index = text.indexOf("\n"); index >= 0; index = text.indexOf("\n", index + 1)) starts.push(index + 1)
  return starts
}

export function positionIn(source: Source, offset: number): [line: number, column: number] {
  const starts = startsOf(source)
  let low = 0
  for (let high = starts.length - 1; low < high;) {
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
