import { existsSync, statSync } from "node:fs"
import { type Entry, FORMAT_VERSION, OUTCOMES, segmentFile, segmentsIn } from "../format.ts"
import type { Matcher } from "./filter.ts"
import { linesOf } from "./lines.ts"

export interface Found {
  entry: Entry
  line: string
}

function parse(line: string): Entry | undefined {
  try {
    const entry = JSON.parse(line) as Entry
    const isWhole = typeof entry.time === "string" && typeof entry.tool === "string" && entry.durationMs >= 0
    return entry.v === FORMAT_VERSION && isWhole && OUTCOMES.includes(entry.outcome) ? entry : undefined
  } catch {
    return undefined
  }
}

/** Reads a log's folder, or one of its files. Each read goes on where the last one stopped. */
export class LogReader {
  /** Lines that are cut short, or of another version. */
  unreadable = 0
  readonly #place: string
  readonly #matcher: Matcher
  readonly #cursors = new Map<string, { offset: number; inode: number }>()

  constructor(place: string, matcher: Matcher) {
    this.#place = place
    this.#matcher = matcher
  }

  /** The matching entries, oldest first, in batches. */
  *read(): Generator<Found[]> {
    for (const file of this.#files()) yield* this.#readFile(file)
  }

  /** The newest `count` matching entries. Older files are opened only if they are needed. */
  last(count: number): Found[] {
    let newest: Found[] = []
    for (const file of this.#files().reverse()) {
      const wanted = count - newest.length
      const found: Found[] = []
      for (const batch of this.#readFile(file, wanted === 0)) {
        for (const one of batch) found.push(one)
        if (found.length > 2 * wanted) found.splice(0, found.length - wanted)
      }
      newest = [...found.slice(-wanted), ...newest]
    }
    return newest
  }

  #files(): string[] {
    if (!existsSync(this.#place)) return []
    if (!statSync(this.#place).isDirectory()) return [this.#place]
    return segmentsIn(this.#place).map((number) => segmentFile(this.#place, number))
  }

  *#readFile(file: string, skip = false): Generator<Found[]> {
    const stats = statSync(file, { throwIfNoEntry: false })
    if (!stats) return
    const known = this.#cursors.get(file)
    const cursor = known?.inode === stats.ino && known.offset <= stats.size ? known : { offset: 0, inode: stats.ino }
    this.#cursors.set(file, cursor)
    if (skip) cursor.offset = stats.size
    if (cursor.offset === stats.size) return
    for (const lines of linesOf(file, cursor, parse)) {
      const batch: Found[] = []
      for (const line of lines) {
        if (!line || !this.#matcher.mayMatch(line)) continue
        const entry = parse(line)
        if (!entry) this.unreadable++
        else if (this.#matcher.matches(entry)) batch.push({ entry, line })
      }
      yield batch
    }
  }
}
