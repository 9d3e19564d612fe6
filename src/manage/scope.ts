import { existsSync } from "node:fs"
import path from "node:path"
import { readDocuments } from "../load/documents.ts"
import type { Place, Source } from "../load/options.ts"
import { CONFIG_CONTENT, type Layer, layersOf, opencodeFolder, upwards } from "../load/places.ts"
import { identity, sourcesOf } from "../load/sources.ts"
import type { Changes, ConfigFile } from "./changes.ts"

export type Scope = "global" | "project"

/** Where a command works. Without a scope it adds globally, and changes a plugin wherever that is. */
export interface Workplace extends Required<Place> {
  scope?: Scope
  progress?(message: string): void
}

const NAMES = ["opencode.jsonc", "opencode.json"]

const globalFolder = ({ env, directory }: Workplace): string =>
  path.resolve(directory, env.OPENCODE_CONFIG_DIR || opencodeFolder("config", env))

function projectFolders({ directory, worktree }: Workplace): string[] {
  return upwards(directory, worktree).flatMap((folder) => [folder, path.join(folder, ".opencode")])
}

/** The scope of a config file or folder. */
export function scopeOf(origin: string, place: Workplace): Scope {
  const folders = projectFolders(place).filter((folder) => folder !== globalFolder(place))
  const isProject = folders.includes(NAMES.includes(path.basename(origin)) ? path.dirname(origin) : origin)
  return isProject ? "project" : "global"
}

export const inScope = (origin: string, place: Workplace): boolean =>
  !place.scope || scopeOf(origin, place) === place.scope

/** The config that the user has in this scope: the one with plugins if there are several, and a new one if none. */
export function configFor(changes: Changes, place: Workplace, scope = place.scope ?? "global"): ConfigFile {
  const folders = scope === "global" ? [globalFolder(place)] : projectFolders(place)
  const existing = folders
    .flatMap((folder) => NAMES.map((name) => path.join(folder, name)))
    .filter(existsSync)
    .map((file) => changes.config(file))
  const having = (key: string): ConfigFile | undefined => existing.find((config) => config.raw([key]))
  const fresh = path.join(scope === "global" ? globalFolder(place) : place.worktree, "opencode.json")
  return having("plugin") ?? having("plugins") ?? existing[0] ?? changes.config(fresh)
}

/** Adds an entry to a list of plugins. */
export function addEntry(changes: Changes, config: ConfigFile, key: string, raw: string, place: Workplace): void {
  // For OpenCode 1 a global list replaces the one in config.json, which OpenCode 2 does not read.
  const legacy = path.join(opencodeFolder("config", place.env), "config.json")
  const replacesLegacy = key === "plugin" && !config.raw([key]) && path.dirname(config.file) === path.dirname(legacy)
  const kept = replacesLegacy && existsSync(legacy) && changes.config(legacy).raw([key])
  if (kept) config.set([key], kept)
  config.insert([key], raw)
}

/** Every entry and plugin file that either OpenCode would come across, each once. */
export async function allSources(place: Workplace): Promise<Source[]> {
  const views = (["v1", "v2"] as const).map(async (host) => sourcesOf(host, await readDocuments(host, place, []), []))
  const byPlace = (await Promise.all(views))
    .flat()
    .map((source) => [[source.origin, source.key, source.index, identity(source)].join(), source] as const)
  return [...new Map(byPlace).values()]
}

/** The config files or folders that exist and that either OpenCode reads. */
export function allLayers(kind: Layer["kind"], place: Workplace): string[] {
  const layers = [...layersOf("v1", place), ...layersOf("v2", place)].filter((layer) => layer.kind === kind)
  return [...new Set(layers.map((layer) => layer.path))].filter(existsSync)
}

/** Opens every config in scope, so that a broken one stops a command that would otherwise not see its plugins. */
export function allConfigs(changes: Changes, place: Workplace): ConfigFile[] {
  return allLayers("file", place)
    .filter((file) => inScope(file, place))
    .map((file) => changes.config(file))
}

/** The file that lists a source. */
export function configOf(changes: Changes, { origin, spec }: Source): ConfigFile {
  if (origin === CONFIG_CONTENT)
    throw new Error(`${spec} is listed in the variable ${CONFIG_CONTENT}. Change it there.`)
  if (/^https?:|\.plist$/.test(origin)) throw new Error(`${spec} is listed in ${origin}. Ask its administrator.`)
  return changes.config(origin)
}
