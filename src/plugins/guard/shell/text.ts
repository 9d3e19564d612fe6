// Values and output are plain strings. These Unicode noncharacters stand in for text that only a real run would give.
export const UNKNOWN = "\uFDD0"
/** A variable that has no value here: empty in a path, yet still an argument. */
export const UNSET = "\uFDD1"
/** Such a variable that would name the temporary folder. It passes for that, unless a real path then results. */
export const UNSET_TEMPORARY = `${UNSET}/tmp${UNSET}`
export const DOWNLOADED = "\uFDD2"
export const SECRET = "\uFDD3"

const STAND_IN = /[\uFDD0-\uFDD3]/g

export const isKnown = (text: string): boolean => text.search(STAND_IN) < 0
export const withoutUnset = (text: string): string => text.replaceAll(UNSET, "")
export const asUnknown = (text: string): string => withoutUnset(text).replace(STAND_IN, UNKNOWN)
export const readable = (text: string): string => withoutUnset(text).replace(STAND_IN, "…")

export const linesOf = (text: string): string[] => text.split(/[\n\0]/).filter(Boolean)
export const wordsOf = (text: string): string[] => text.split(/[\s\0]+/).filter(Boolean)
export const asLines = (items: readonly string[]): string => items.map((item) => `${item}\n`).join("")
