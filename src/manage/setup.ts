import fs from "node:fs"
import path from "node:path"
import type { Generation } from "../contract/plugins.ts"
import { readText } from "../load/documents.ts"
import { opencodeFolder } from "../load/places.ts"
import { isPlugspan } from "../load/sources.ts"
import { writeAtomically } from "../platform/atomic-write.ts"
import { type Changes, type ConfigFile, exactText } from "./changes.ts"
import { inspect, type PluginReport } from "./inspect.ts"
import { inline } from "./jsonc-text.ts"
import { removeMarks, updateMarks } from "./marks.ts"
import { addEntry, allConfigs, allLayers, allSources, inScope, type Workplace } from "./scope.ts"
import { listSelf, optionsPath, ownEntry } from "./self.ts"

const FORMAT = 1

/** What setup did to a file. */
interface Step {
  /** Null when there was no such file. Left out when the user has edited it since. */
  before?: string | null
  after: string
  listedPlugspan: boolean
}

const journalFile = ({ env }: Workplace): string => path.join(opencodeFolder("state", env), "plugspan-setup.json")

function readJournal(place: Workplace): Record<string, Step> {
  const file = journalFile(place)
  const { version = FORMAT, files = {} } = fs.existsSync(file) ? JSON.parse(readText(file)) : {}
  if (version !== FORMAT) throw new Error(`${file} was written by another version of plugspan`)
  return files
}

// The journal holds copies of config files, which can hold keys.
function writeJournal(files: Record<string, Step>, place: Workplace): void {
  if (Object.keys(files).length === 0) return fs.rmSync(journalFile(place), { force: true })
  writeAtomically(journalFile(place), JSON.stringify({ version: FORMAT, files }), 0o600)
}

/** Lists plugspan and, for OpenCode 2, marks the bridged plugins. Gives the plugins as they were before. */
export async function planSetup(
  changes: Changes,
  hosts: readonly Generation[],
  place: Workplace,
  spec?: string,
): Promise<PluginReport[]> {
  const scoped = { ...place, scope: place.scope ?? "global" }
  allConfigs(changes, scoped)
  const entry = (await ownEntry(changes, scoped)) ?? (await listSelf(changes, scoped, spec))
  const { config, path: at } = entry
  if (at[0] === "plugins" && hosts.includes("v1")) {
    const [name, options] = [
      config.raw([...at, "package"]) ?? config.raw(at) ?? inline(spec),
      config.raw(optionsPath(entry)),
    ]
    config.remove(at)
    addEntry(changes, config, "plugin", options ? `[${name}, ${options}]` : name, place)
  }
  const plugins: PluginReport[] = []
  for (const host of hosts) {
    const found = (await inspect(host, place)).plugins
    if (host === "v2") updateMarks(config, found, place)
    plugins.push(...found)
  }
  return plugins
}

/** Writes the changes, after a record of them for `planUndo`. */
export async function applySetup(changes: Changes, place: Workplace): Promise<void> {
  const journal = readJournal(place)
  const listing = (await allSources(place)).filter(isPlugspan).map(({ origin }) => origin)
  for (const { file, before = null, after } of changes.edited) {
    const earlier = journal[file]
    const first = earlier ? (earlier.after === before ? earlier.before : undefined) : before
    journal[file] = { before: first, after, listedPlugspan: earlier?.listedPlugspan || !listing.includes(file) }
  }
  writeJournal(journal, place)
  changes.write()
}

async function takeOut(config: ConfigFile, listedPlugspan: boolean, place: Workplace): Promise<void> {
  const own = (await allSources(place)).findLast((source) => source.origin === config.file && isPlugspan(source))
  if (own && listedPlugspan) config.remove([own.key ?? "", own.index ?? 0])
  removeMarks(config, () => true)
}

/** Restores the files. From one that has been edited since, it takes out only what setup put in. The function that it gives clears the record. */
export async function planUndo(changes: Changes, place: Workplace): Promise<() => void> {
  const journal = readJournal(place)
  const here = allLayers("file", place).filter((file) => inScope(file, place))
  for (const [file, { before, after, listedPlugspan }] of Object.entries(journal).filter(([name]) =>
    here.includes(name),
  )) {
    delete journal[file]
    if (before === undefined || exactText(file) !== after) await takeOut(changes.config(file), listedPlugspan, place)
    else if (before === null) changes.also(file, "deleted, since setup made it", () => fs.rmSync(file))
    else changes.also(file, "restored", () => writeAtomically(file, before))
  }
  return () => writeJournal(journal, place)
}
