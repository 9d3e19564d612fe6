// Only what it takes to see that there is nothing to load is imported up front.
import path from "node:path"
import type { Generation, V1Plugin, V2Plugin } from "../contract/plugins.ts"
import { discover } from "./discover.ts"
import type { Document } from "./documents.ts"
import type { Loaded, LoadOptions } from "./options.ts"
import { CONFIG_CONTENT } from "./places.ts"
import { copyFile } from "./remote-copy.ts"
import { isPlugspan, isSwitch, PLUGIN_FOLDERS, TOOL_FOLDERS } from "./sources.ts"

export type { Loaded, LoadOptions, Place } from "./options.ts"

function watchedPlaces({ kind, path: name }: Document): string[] {
  if (kind === "remote" || name === CONFIG_CONTENT) return []
  if (kind !== "folder") return [name]
  return [...PLUGIN_FOLDERS, ...TOOL_FOLDERS, "package.json"].map((inner) => path.join(name, inner))
}

let loader: Promise<typeof import("./loader.ts")> | undefined

async function load<Plugin>(api: Generation, options: LoadOptions): Promise<Loaded<Plugin>> {
  const found = await discover(api, options)
  const own = found.sources.filter(isPlugspan)
  const loaded: Loaded<Plugin> = {
    plugins: [],
    problems: found.problems,
    files: Object.values(found.documents).flat().flatMap(watchedPlaces),
    self: own.length > 0 ? (own.at(-1)?.options ?? {}) : undefined,
  }
  if (found.sources.every((source) => own.includes(source) || isSwitch(source))) return loaded
  if (options.refreshPolicies) {
    await options.refreshPolicies()
    return load(api, { ...options, refreshPolicies: undefined })
  }
  loaded.files.push(copyFile(options.env ?? process.env))

  const { loadSources } = await (loader ??= import("./loader.ts"))
  for (const { name, plugin, cause, watched } of await loadSources(api, found, options)) {
    if (plugin) loaded.plugins.push(plugin as Plugin)
    if (cause) loaded.problems.push({ subject: name, cause })
    loaded.files.push(...watched)
  }
  return loaded
}

/** Imports the plugins that OpenCode 1 would load, in its order. */
export const loadV1 = (options: LoadOptions): Promise<Loaded<V1Plugin>> => load("v1", options)

/** Imports the plugins that OpenCode 2 would load, in its order. */
export const loadV2 = (options: LoadOptions): Promise<Loaded<V2Plugin>> => load("v2", options)
