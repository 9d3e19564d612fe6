import { closeSync, openSync, readSync } from "node:fs"

const CHUNK = 256 << 10
const LONGEST_LINE = 64 << 20
const NEWLINE = 10

/**
 * The whole lines of a file from `cursor.offset` on, a chunk at a time. The cursor moves past each chunk,
 * and stops before a line that is still being written.
 */
export function* linesOf(file: string, cursor: { offset: number }): Generator<string[]> {
  const descriptor = openSync(file, "r")
  try {
    for (let buffer = Buffer.allocUnsafe(CHUNK); ;) {
      const size = readSync(descriptor, buffer, 0, buffer.length, cursor.offset)
      const end = buffer.subarray(0, size).lastIndexOf(NEWLINE)
      if (end >= 0) {
        const text = buffer.toString("utf8", 0, end)
        cursor.offset += end + 1
        yield text.split("\n")
      } else if (size < buffer.length) return
      else if (size < LONGEST_LINE) buffer = Buffer.allocUnsafe(size * 4)
      else throw new Error(`${file} is no audit log: it has a line longer than 64 MB.`)
    }
  } finally {
    closeSync(descriptor)
  }
}
