// Only what it takes to see that there is nothing to load is imported up front.
import path from "node:path"
import type { Generation, V1Plugin, V2Plugin } from "../contract/plugins.ts"
import type { Problem } from "../contract/reporter.ts"
import { type Document, readDocuments } from "./documents.ts"
import type { Loaded, LoadOptions, Source } from "./options.ts"
import { CONFIG_CONTENT } from "./places.ts"
import { isPlugspan, isSwitch, PLUGIN_FOLDERS, readEntry, sourcesOf, TOOL_FOLDERS, toSource } from "./sources.ts"

export type { Loaded, LoadOptions, Place } from "./options.ts"

function explicitSources({ specs, directory }: LoadOptions): Source[] | undefined {
  return specs?.map(readEntry).map(({ spec, options }) => {
    const source = toSource(spec, options, directory, directory)
    const isTools = source.kind === "path" && TOOL_FOLDERS.includes(path.basename(path.dirname(source.target)))
    return isTools ? { ...source, kind: "tools" } : source
  })
}

function watchedPlaces(documents: Document[]): string[] {
  return documents.flatMap(({ kind, path: name }) => {
    if (kind === "file") return name === CONFIG_CONTENT ? [] : name
    return [...PLUGIN_FOLDERS, ...TOOL_FOLDERS].map((folder) => path.join(name, folder))
  })
}

async function load<Plugin>(api: Generation, options: LoadOptions): Promise<Loaded<Plugin>> {
  const problems: Problem[] = []
  const documents = options.specs ? [] : await readDocuments(api, options, problems)
  const all = explicitSources(options) ?? sourcesOf(api, documents, problems)
  const own = all.filter(isPlugspan)
  const sources = all.filter((source) => !own.includes(source))
  const self = own.length > 0 ? (own.at(-1)?.options ?? {}) : undefined
  const loaded: Loaded<Plugin> = { plugins: [], problems, files: watchedPlaces(documents), self }
  if (sources.every(isSwitch)) return loaded

  const { loadSources } = await import("./loader.ts")
  for (const { name, plugin, cause, files } of await loadSources(api, sources, options)) {
    if (plugin) loaded.plugins.push(plugin as Plugin)
    if (cause) problems.push({ subject: name, cause })
    loaded.files.push(...files)
  }
  return loaded
}

/** Imports the plugins that OpenCode 1 would load, in its order. */
export const loadV1 = (options: LoadOptions): Promise<Loaded<V1Plugin>> => load("v1", options)

/** Imports the plugins that OpenCode 2 would load, in its order. */
export const loadV2 = (options: LoadOptions): Promise<Loaded<V2Plugin>> => load("v2", options)
