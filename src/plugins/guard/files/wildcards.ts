const WILDCARD = /[*?[]/

export const hasWildcard = (text: string): boolean => WILDCARD.test(text)

/** Where the pattern goes on if its piece at `at` matches `letter`, else -1. */
function afterPiece(pattern: string, at: number, letter: string): number {
  const close = pattern[at] === "[" ? pattern.indexOf("]", at + 2) : -1
  if (close < 0) return pattern[at] === "?" || pattern[at] === letter ? at + 1 : -1
  const negated = pattern[at + 1] === "!" || pattern[at + 1] === "^"
  const ranges = pattern.slice(at + (negated ? 2 : 1), close).matchAll(/(.)(?:-(.))?/gs)
  const listed = [...ranges].some(([, from = "", to = from]) => from <= letter && letter <= to)
  return listed === negated ? -1 : close + 1
}

/** Matches `*`, `?` and `[…]` against all of `text`. Unlike a regular expression, it never takes exponential time. */
export function matchesShellPattern(pattern: string, text: string): boolean {
  let at = 0
  let afterStar = -1
  let starEnd = 0
  for (let index = 0; index < text.length;) {
    if (pattern[at] === "*") {
      afterStar = ++at
      starEnd = index
      continue
    }
    at = afterPiece(pattern, at, text[index] ?? "")
    if (at >= 0) index++
    else if (afterStar < 0) return false
    else [at, index] = [afterStar, ++starEnd]
  }
  while (pattern[at] === "*") at++
  return at === pattern.length
}

/** As a shell matches file names: only a written dot matches a leading dot. */
export const matchesName = (pattern: string, name: string): boolean =>
  (pattern.startsWith(".") || !name.startsWith(".")) && matchesShellPattern(pattern, name)
