/** Insertions, deletions, substitutions and swaps of neighbours that turn `a` into `b`, up to a limit. */
function editDistance(a: string, b: string, limit: number): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)]
  const at = (i: number, j: number): number => rows[i]?.[j] ?? Infinity
  for (let i = 1; i <= a.length; i++) {
    const row = (rows[i] = [i])
    for (let j = 1; j <= b.length; j++) {
      const swap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? at(i - 2, j - 2) + 1 : Infinity
      row[j] = Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]), swap)
    }
    if (Math.min(...row) > limit) return Infinity
  }
  return at(a.length, b.length)
}

/** The known name that `written` most likely misspells, if any is close. */
export function closestName(written: string, known: readonly string[]): string | undefined {
  if (known.includes(written)) return written
  let best: { name: string; distance: number } | undefined
  for (const name of known) {
    const allowed = name.length < 5 ? 1 : 2
    if (Math.abs(name.length - written.length) > allowed) continue
    const distance = editDistance(written.toLowerCase(), name.toLowerCase(), allowed)
    if (distance <= allowed && distance < (best?.distance ?? Infinity)) best = { name, distance }
  }
  return best?.name
}
