import type { Language } from "./languages.ts"

export interface Lines {
  lines: number
  comments: number
  blank: number
}

const NEWLINE = 10
const SPACE = 32
const BOM = Buffer.from("\uFEFF")

function startsWith(text: Buffer, at: number, marker: Buffer): boolean {
  for (let index = 0; index < marker.length; index++) if (text[at + index] !== marker[index]) return false
  return true
}

/** A comment line starts with a comment, or lies in a block that does. Strings are not parsed. */
export function countLines(text: Buffer, { line, block }: Language): Lines {
  const counts = { lines: 0, comments: 0, blank: 0 }
  const { length } = text
  let blockEnd = 0
  for (let at = startsWith(text, 0, BOM) ? BOM.length : 0; at < length; at++) {
    while (at < length && (text[at] as number) <= SPACE && text[at] !== NEWLINE) at++
    counts.lines++
    if (at === length || text[at] === NEWLINE) {
      counts.blank++
      continue
    }
    if (block && at >= blockEnd && startsWith(text, at, block.open)) {
      const close = text.indexOf(block.close, at + block.open.length)
      blockEnd = close < 0 ? length : close + block.close.length
    }
    if (at < blockEnd || (line && startsWith(text, at, line))) counts.comments++
    while (at < length && text[at] !== NEWLINE) at++
  }
  return counts
}
