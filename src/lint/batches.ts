// Splits the source files into batches that import nothing from each other, so that each can be checked on its own.
import type { Sources } from "./sources.ts"

/** Every relative import is among these strings. One that is no import only joins two batches. */
const RELATIVE_PATH = /["'](\.\.?(?:\/[^"'\n]{0,300})?)["']/g
/** Small enough for a batch's trees to be freed by a minor garbage collection. */
const BATCH_CHARACTERS = 10_000

function neighboursOf(files: readonly string[], sources: Sources): Map<string, string[]> {
  const neighbours = new Map(files.map((file) => [file, [] as string[]]))
  for (const file of files) sources.peek(file)
  for (const [file, own] of neighbours) {
    for (const match of sources.peek(file).text.matchAll(RELATIVE_PATH)) {
      const target = sources.importedSource(file, match[1] ?? "")
      if (!target) continue
      own.push(target)
      if (!neighbours.get(target)?.push(file)) neighbours.set(target, [file])
    }
  }
  return neighbours
}

export interface Batch {
  files: string[]
  characters: number
}

/** The largest comes first, so that no thread is left with it at the end. */
export function batchesOf(files: readonly string[], sources: Sources): Batch[] {
  const neighbours = neighboursOf(files, sources)
  const batchOf = new Map<string, Batch>()
  const batches: Batch[] = []
  let open: Batch | undefined
  for (const file of files) {
    if (!batchOf.has(file)) {
      if (!open || open.characters > BATCH_CHARACTERS) batches.push((open = { files: [], characters: 0 }))
      const linked = new Set([file])
      for (const each of linked) {
        batchOf.set(each, open)
        open.characters += sources.peek(each).text.length
        for (const other of neighbours.get(each) ?? []) linked.add(other)
      }
    }
    batchOf.get(file)?.files.push(file)
  }
  return batches.sort((a, b) => b.characters - a.characters)
}
