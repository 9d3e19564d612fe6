// OpenCode 1 has no switch for a listed plugin, and a built-in that is off has no place for its settings.
// Both wait under a key of the same config that OpenCode ignores.
import fs from "node:fs"
import path from "node:path"
import { isRecord } from "../contract/record.ts"
import type { Source } from "../load/options.ts"
import { isFolder, nameOf, PLUGIN_FOLDERS, readEntry, TOOL_FOLDERS, toSource } from "../load/sources.ts"
import { ConfigFile } from "./changes.ts"
import type { PluginReport } from "./inspect.ts"
import { inline } from "./jsonc-text.ts"
import { isCalled } from "./names.ts"
import { allLayers, type Workplace } from "./scope.ts"

const KEY = "plugspan"
const FORMAT = 1

export interface Parked {
  config: ConfigFile
  name: string
  /** The list that it came from and its place there, or "options" for the settings of a built-in. */
  from: string
  at?: number
  id?: string
  entry: unknown
}

export function park(config: ConfigFile, name: string, about: Pick<Parked, "from" | "at" | "id">, raw: string): void {
  config.set([KEY, "version"], String(FORMAT))
  config.set([KEY, "disabled", name], `${inline(about).slice(0, -2)}, "entry": ${raw} }`)
}

export function parkedIn(config: ConfigFile): Parked[] {
  const own = config.data[KEY]
  if (!isRecord(own) || !isRecord(own.disabled)) return []
  if (own.version !== FORMAT) throw new Error(`${config.file}: "${KEY}" was written by another version of plugspan`)
  return Object.entries(own.disabled).map(([name, record]) => ({ ...(record as Parked), config, name }))
}

const sourceOf = ({ entry, config: { file } }: Parked): Source =>
  toSource(readEntry(entry).spec, undefined, path.dirname(file), file)

export function parkedCalled(word: string, configs: ConfigFile[], place: Workplace): Parked[] {
  const plugins = configs.flatMap(parkedIn).filter(({ from }) => from !== "options")
  return plugins.filter((parked) => parked.id === word || isCalled(word, sourceOf(parked), place))
}

/** Takes a record out, and gives the source of its entry. */
export function unpark(config: ConfigFile, name: string): string {
  const raw = config.raw([KEY, "disabled", name, "entry"]) ?? "true"
  config.remove(parkedIn(config).length > 1 ? [KEY, "disabled", name] : [KEY])
  return raw
}

/** What a file in a plugin or tool folder gets at the end of its name, to be passed over. */
export const SUFFIX = ".disabled"

/** The files in plugin and tool folders that `disable` has renamed, under the names they had. */
export function disabledFiles(place: Workplace): Source[] {
  return allLayers("folder", place).flatMap((origin) =>
    [...PLUGIN_FOLDERS, ...TOOL_FOLDERS]
      .map((name) => path.join(origin, name))
      .filter(isFolder)
      .flatMap((folder) =>
        fs
          .readdirSync(folder)
          .filter((name) => name.endsWith(SUFFIX))
          .map((name) => path.join(folder, name)),
      )
      .map((file): Source => ({ kind: "path", target: file.slice(0, -SUFFIX.length), origin })),
  )
}

/** What `disable` has put out of OpenCode's sight. A broken config has been reported already, and is passed over. */
export function disabledPlugins(place: Workplace): PluginReport[] {
  const parkedAt = (file: string): Parked[] => {
    try {
      return parkedIn(new ConfigFile(file))
    } catch {
      return []
    }
  }
  const entries = allLayers("file", place)
    .flatMap(parkedAt)
    .filter(({ from }) => from !== "options")
  const found = [
    ...entries.map((parked) => ({ id: parked.id, source: sourceOf(parked) })),
    ...disabledFiles(place).map((source) => ({ source })),
  ]
  return found.map((item) => ({
    ...item,
    name: nameOf(item.source, place),
    state: "off",
    detail: '"plugspan disable" switched it off',
  }))
}
