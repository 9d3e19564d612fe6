import fs from "node:fs"
import path from "node:path"
import { segmentFile, segmentsIn } from "./format.ts"

const PRIVATE = 0o600
const NEWLINE = 10
const IGNORED = "audit-*.jsonl"

export interface Rotation {
  bytes: number
  keep: number
}

function keepOutOfGit(folder: string): void {
  const file = path.join(folder, ".gitignore")
  if (!fs.existsSync(file)) fs.writeFileSync(file, `/.gitignore\n${IGNORED}\n`)
  else if (!fs.readFileSync(file, "utf8").includes(IGNORED)) fs.appendFileSync(file, `\n${IGNORED}\n`)
}

/** Whether a writer that died or ran out of room left half a line. */
function endsMidLine(descriptor: number, size: number): boolean {
  const last = Buffer.of(NEWLINE)
  if (size > 0) fs.readSync(descriptor, last, 0, 1, size - 1)
  if (last[0] === NEWLINE) return false
  // Another writer may be in the middle of its line. Changing the mode waits for that write to end.
  fs.fchmodSync(descriptor, PRIVATE)
  return fs.fstatSync(descriptor).size === size
}

/**
 * Appends lines to numbered files that any number of processes share, with no lock:
 * a line is one append, and a full file is left for the next number rather than renamed.
 */
export class LogFile {
  readonly #folder: string
  readonly #rotation: Rotation
  #descriptor?: number
  #sizeAfterOwnLine = 0

  constructor(folder: string, rotation: Rotation) {
    this.#folder = folder
    this.#rotation = rotation
  }

  /** When this returns, the line outlives the process. It throws if the line is not whole. */
  append(line: string): void {
    const { descriptor, size } = this.#current()
    const mend = size !== this.#sizeAfterOwnLine && endsMidLine(descriptor, size)
    const bytes = Buffer.from(mend ? `\n${line}\n` : `${line}\n`)
    if (fs.writeSync(descriptor, bytes) < bytes.length) throw new Error("there is no room for a whole line")
    this.#sizeAfterOwnLine = size + bytes.length
  }

  close(): void {
    if (this.#descriptor !== undefined) fs.closeSync(this.#descriptor)
    this.#descriptor = undefined
    this.#sizeAfterOwnLine = 0
  }

  #current(): { descriptor: number; size: number } {
    for (;;) {
      const descriptor = (this.#descriptor ??= this.#open())
      const { size, nlink } = fs.fstatSync(descriptor)
      if (nlink > 0 && size < this.#rotation.bytes) return { descriptor, size }
      this.close()
    }
  }

  #open(): number {
    const folder = this.#folder
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 })
    keepOutOfGit(folder)
    const numbers = segmentsIn(folder)
    const newest = numbers.at(-1) ?? 1
    const size = fs.statSync(segmentFile(folder, newest), { throwIfNoEntry: false })?.size ?? 0
    const number = size < this.#rotation.bytes ? newest : newest + 1
    for (const old of numbers)
      if (old <= number - this.#rotation.keep) fs.rmSync(segmentFile(folder, old), { force: true })
    const { O_APPEND, O_CREAT, O_NOFOLLOW, O_RDWR } = fs.constants
    return fs.openSync(segmentFile(folder, number), O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW, PRIVATE)
  }
}
