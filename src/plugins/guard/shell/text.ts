// Values and output are plain strings. These private-use characters stand in for text that only a real run would give.
export const UNKNOWN = "\uE000"
/** A variable that has no value here: empty in a path, yet still an argument. */
export const UNSET = "\uE001"
export const DOWNLOADED = "\uE002"
export const SECRET = "\uE003"

const STAND_IN = /[\uE000-\uE003]/g

export const isKnown = (text: string): boolean => text.search(STAND_IN) < 0
export const withoutUnset = (text: string): string => text.replaceAll(UNSET, "")
export const asUnknown = (text: string): string => withoutUnset(text).replace(STAND_IN, UNKNOWN)
export const readable = (text: string): string => withoutUnset(text).replace(STAND_IN, "…")

export const linesOf = (text: string): string[] => text.split(/[\n\0]/).filter(Boolean)
export const wordsOf = (text: string): string[] => text.split(/[\s\0]+/).filter(Boolean)
export const asLines = (items: readonly string[]): string => items.map((item) => `${item}\n`).join("")
export const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`
