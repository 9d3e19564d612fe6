import type { Finding as SourceFinding } from "../../lint/index.ts"
import type { Source } from "../../load/options.ts"
import { readEntry } from "../../load/sources.ts"
import type { Changes, ConfigFile } from "../../manage/changes.ts"
import { configOf, type Workplace } from "../../manage/scope.ts"
import type { Update } from "../../manage/updates.ts"
import type { Finding, HostReport } from "../report.ts"

/** What is known of the computer, whichever OpenCode a check is about. */
export interface Survey {
  place: Workplace
  /** Every entry and plugin file, with repeats. */
  sources: Source[]
  updates: Update[]
  /** What lint says of the user's own files. */
  linted: SourceFinding[]
  /** Does what `plugspan setup` does. */
  setUp: Finding["repair"]
}

/** Adds findings to the report or to its plugins. */
export type Check = (report: HostReport, survey: Survey) => void | Promise<void>

/** Where a listed plugin's first entry is now. An earlier repair may have moved it. */
export function entryIn(changes: Changes, source: Source): { config: ConfigFile; at: [string, number] } | undefined {
  const config = configOf(changes, source)
  const key = source.key ?? ""
  const isIt = (entry: unknown): boolean => {
    try {
      return readEntry(entry).spec === source.spec
    } catch {
      return false
    }
  }
  const index = config.list(key).findIndex(isIt)
  return index < 0 ? undefined : { config, at: [key, index] }
}

export function removeEntry(changes: Changes, source: Source): void {
  const entry = entryIn(changes, source)
  entry?.config.remove(entry.at)
}
