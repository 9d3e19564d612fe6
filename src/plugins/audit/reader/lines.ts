import { closeSync, openSync, readSync } from "node:fs"

const CHUNK = 256 << 10
const LONGEST_LINE = 64 << 20
const NEWLINE = 10
const decoder = new TextDecoder()

/**
 * The lines of a file from `cursor.offset` on, a chunk at a time. The cursor moves past each chunk.
 * A last line with no line break may still be being written, so it is left unless `isWhole` accepts it.
 */
export function* linesOf(
  file: string,
  cursor: { offset: number },
  isWhole: (line: string) => unknown,
): Generator<string[]> {
  const descriptor = openSync(file, "r")
  try {
    for (let buffer = Buffer.allocUnsafe(CHUNK); ;) {
      const chunk = buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, cursor.offset))
      const atEnd = chunk.length < buffer.length
      const length = chunk.lastIndexOf(NEWLINE) + 1 || (atEnd && isWhole(decoder.decode(chunk)) ? chunk.length : 0)
      if (length > 0) {
        cursor.offset += length
        yield decoder.decode(chunk.subarray(0, length)).split("\n")
      } else if (atEnd) return
      else if (buffer.length < LONGEST_LINE) buffer = Buffer.allocUnsafe(buffer.length * 4)
      else throw new Error(`${file} is no audit log: it has a line longer than 64 MB.`)
    }
  } finally {
    closeSync(descriptor)
  }
}
