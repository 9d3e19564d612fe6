export const LIMITS = {
  /** Characters in a command. */
  length: 4_000_000,
  /** Shells, substitutions, wrappers and functions inside each other. */
  nesting: 100,
  /** Simple commands and paths looked up, with loops unrolled. */
  steps: 100_000,
  /** Words that one word expands to. */
  words: 100_000,
  /** Characters in all expansions together. */
  expanded: 20_000_000,
} as const

/** Ends the analysis: the command cannot be followed to its end. */
export class Unreadable extends Error {
  readonly rule: "shell.syntax" | "shell.limit"

  constructor(rule: Unreadable["rule"], detail: string) {
    super(detail)
    this.rule = rule
  }
}

const UNITS: Record<keyof typeof LIMITS, string> = {
  length: "characters",
  nesting: "levels of nesting",
  steps: "commands and paths",
  words: "words from one word",
  expanded: "characters once expanded",
}

export function keepWithin(limit: keyof typeof LIMITS, amount: number): void {
  if (amount > LIMITS[limit]) throw new Unreadable("shell.limit", `more than ${LIMITS[limit]} ${UNITS[limit]}`)
}
