import { type Stats, statSync } from "node:fs"

/** Nothing for a path that is missing or cannot be reached. */
export function statOf(file: string): Stats | undefined {
  try {
    return statSync(file, { throwIfNoEntry: false })
  } catch {
    return undefined
  }
}
