import { keepWithin } from "./limits.ts"

const RANGE = /^(-?\w+)\.\.(-?\w+)(?:\.\.-?\d+)?$/
/** Quoted text, an escape or an expansion hides the braces and commas in it. */
const PIECE = /'[^']*'|"(?:[^"\\]|\\.)*"|\\.|\$\{[^}]*\}|\$\([^)]*\)|[{},]/gs

function firstGroup(source: string): { start: number; end: number; choices: string[] } | undefined {
  const open: number[][] = []
  for (const { 0: piece, index } of source.matchAll(PIECE)) {
    if (piece === "{") open.push([index])
    else if (piece === ",") open.at(-1)?.push(index)
    else if (piece === "}") {
      const cuts = open.pop()
      if (cuts?.[0] === undefined) continue
      const choices = cuts.map((cut, place) => source.slice(cut + 1, cuts[place + 1] ?? index))
      // The two ends of a range stand for all of it.
      const ends = choices.length === 1 ? RANGE.exec(choices[0] ?? "")?.slice(1) : choices
      if (ends) return { start: cuts[0], end: index + 1, choices: ends }
    }
  }
  return undefined
}

/** The source text of each word that brace expansion makes of `source`. */
export function expandBraces(source: string): string[] {
  const words = new Set<string>()
  const pending = [source]
  let characters = 0
  for (const word of pending) {
    const group = firstGroup(word)
    if (!group) words.add(word)
    for (const choice of group?.choices ?? []) {
      keepWithin("words", pending.push(word.slice(0, group?.start) + choice + word.slice(group?.end)))
      keepWithin("expanded", (characters += word.length))
    }
  }
  return [...words]
}
