import { closeSync, openSync, readSync } from "node:fs"
import { setImmediate as nextTurn } from "node:timers/promises"
import { countLines, type Lines } from "./count-lines.ts"
import { languageOf } from "./languages.ts"
import type { Scope } from "../../platform/run-program.ts"
import { listFiles } from "../../platform/searcher.ts"

type Totals = Lines & { files: number }

const LARGEST_FILE = 8 << 20
const LARGEST_LISTED = 10
/** Reading in this thread is several times faster than through promises, so it pauses this often instead. */
const SLICE_MS = 8
const TEST_FILE =
  /(?:^|\/)(?:tests?|__tests__|specs?|e2e|testdata)\/|[._-](?:test|spec)\.\w+$|(?:^|\/)(?:test_[^/]*|conftest)\.py$|[a-z]Tests?\.(?:java|kt|cs|php|swift)$/

const noFiles = (): Totals => ({ files: 0, lines: 0, comments: 0, blank: 0 })
const longestFirst = (a: { lines: number }, b: { lines: number }): number => b.lines - a.lines

function add(totals: Totals, { lines, comments, blank }: Lines): void {
  totals.files++
  totals.lines += lines
  totals.comments += comments
  totals.blank += blank
}

/** A view of `buffer`, or undefined for a file that is binary, too large or unreadable. */
function readText(file: string, buffer: Buffer): Buffer | undefined {
  let descriptor: number | undefined
  try {
    descriptor = openSync(file, "r")
    const text = buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, 0))
    return text.length > LARGEST_FILE || text.includes(0) ? undefined : text
  } catch {
    return undefined
  } finally {
    if (descriptor !== undefined) closeSync(descriptor)
  }
}

export async function projectStats(input: { includeTests?: boolean }, scope: Scope): Promise<object> {
  const files = await listFiles(scope)
  const buffer = Buffer.allocUnsafe(LARGEST_FILE + 1)
  const total = noFiles()
  const languages: Record<string, Totals> = {}
  const lengths: { path: string; lines: number }[] = []
  const skipped = { tests: 0, binaryOrLarge: 0 }
  let pauseAt = 0
  for (const file of files.sort()) {
    if (performance.now() > pauseAt) {
      await nextTurn(undefined, { signal: scope.signal })
      pauseAt = performance.now() + SLICE_MS
    }
    const unwanted = !input.includeTests && TEST_FILE.test(file)
    const text = unwanted ? undefined : readText(`${scope.directory}/${file}`, buffer)
    if (!text) {
      skipped[unwanted ? "tests" : "binaryOrLarge"]++
      continue
    }
    const language = languageOf(file)
    const counts = countLines(text, language)
    add(total, counts)
    add((languages[language.name] ??= noFiles()), counts)
    lengths.push({ path: file, lines: counts.lines })
  }
  return {
    ...total,
    languages: Object.entries(languages)
      .map(([language, totals]) => ({ language, ...totals }))
      .sort(longestFirst),
    largest: lengths.sort(longestFirst).slice(0, Math.min(LARGEST_LISTED, scope.maxFiles)),
    skipped,
  }
}
