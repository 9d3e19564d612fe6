export const MAX_NESTING = 2000

function hasManyBrackets(text: string): boolean {
  let count = 0
  for (const bracket of "([{") {
    for (let at = text.indexOf(bracket); at >= 0; at = text.indexOf(bracket, at + 1))
      if (++count > MAX_NESTING) return true
  }
  return false
}

/** The native parser would overflow its stack, and take the process with it. */
export function nestsTooDeeply(text: string): boolean {
  if (text.length <= MAX_NESTING || !hasManyBrackets(text)) return false
  let depth = 0
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index)
    if (code === 40 || code === 91 || code === 123) depth++
    else if (depth > 0 && (code === 41 || code === 93 || code === 125)) depth--
    if (depth > MAX_NESTING) return true
  }
  return false
}
