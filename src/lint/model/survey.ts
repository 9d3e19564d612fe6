// Works out what the files are to OpenCode. Rules only read the result.
import path from "node:path"
import type { Generation } from "../../contract/plugins.ts"
import { scannedAs, SOURCE_FILE } from "../files.ts"
import { Sources } from "../sources.ts"

import { type Module, moduleOf } from "../syntax/module.ts"

import { type Config, readConfig } from "./configs.ts"
import type { Hook, Listener } from "./hooks.ts"
import { type Package, Packages } from "./packages.ts"
import { type Plugin, pluginsOf } from "./plugins.ts"
import { otherTools, type Tool, toolFileTools } from "./tools.ts"

/** A module that OpenCode imports. */
export interface Entry {
  module: Module
  /** How OpenCode finds it. A `loose` file exports a plugin, and nothing else is known to import it. */
  origin: "plugins" | "tools" | "config" | "package" | "loose"
  plugins: Plugin[]
  /** The module, and those that it imports. */
  closure: Set<Module>
}

export interface Survey {
  /** The OpenCode that every plugin is to run on, if the user named one. */
  as: Generation | undefined
  sources: Sources

  modules: Module[]
  configs: Config[]
  packages: Packages
  /** The packages whose package.json is among the files. */
  manifests: Package[]
  entries: Entry[]
  plugins: Plugin[]
  hooks: Hook[]
  listeners: Listener[]
  tools: Tool[]
  /** Every module that OpenCode would load, with an entry that leads to it. */
  loadedModules: Map<Module, Entry>
  /** Those, and any other that defines a plugin or a tool. */
  pluginModules: Set<Module>
}

/** What some module on the way to a plugin must say. A file without it is parsed, and its tree is not kept. */
const MAY_HOLD_PLUGIN =
  /@opencode|plugspan|Plugin\b|\b(setup|effect|server|event|tool|config|auth)["']?(:|\(|,? ?\})|["'`](tool|chat|shell|session|permission|experimental|command|file|message|todo)\.[a-z]/
const RE_EXPORTS = /\bexport (\*|default \w+;?$|\{[^}]*\} from)/m

function placedAs(file: string): Entry["origin"] | undefined {
  const isIndex = /^(index|server)$/.test(path.parse(file).name)
  return scannedAs(file) ?? (isIndex && scannedAs(path.dirname(file)) === "plugins" ? "plugins" : undefined)
}

export async function survey(
  files: readonly string[],
  named: Set<string>,
  as: Generation | undefined,
): Promise<Survey> {
  const sources = new Sources(files.length)
  const packages = new Packages(sources)
  const manifests: Package[] = []
  const configs: Config[] = []
  const origins = new Map<string, Entry["origin"] | undefined>()
  for (const file of files) {
    if (SOURCE_FILE.test(file)) origins.set(file, placedAs(file))
    else if (path.basename(file) === "package.json") manifests.push(...[packages.at(path.dirname(file)) ?? []].flat())
    else configs.push(...[(await readConfig(file, sources)) ?? []].flat())
  }
  for (const { entryFiles, saysPlugin } of manifests)
    for (const file of entryFiles) origins.set(file, saysPlugin ? "package" : origins.get(file))
  for (const { file } of configs.flatMap((config) => config.listed))
    if (file && !origins.get(file)) origins.set(file, "config")

  const candidates = new Set<string>()
  const imported = new Set<string | undefined>()
  for (const file of origins.keys()) {
    const module = sources.module(file)
    if (!module) continue
    for (const { specifier } of module.imports) imported.add(sources.target(module, specifier))
    const { text } = module
    if (
      origins.get(file) ||
      named.has(file) ||
      (/\bexports?\b/.test(text) && (MAY_HOLD_PLUGIN.test(text) || RE_EXPORTS.test(text)))
    )
      candidates.add(file)
    else module.release()
  }

  const entries: Entry[] = []
  const plugins: Plugin[] = []
  const tools: Tool[] = []
  for (const [file, placed] of origins) {
    const module = sources.module(file)
    if (!module) continue
    const owner = packages.owning(file)
    const isMain = owner?.entryFiles.includes(file) ?? false
    const isRoot = !imported.has(file) || named.has(file) || isMain
    if ((!placed && !(isMain || (isRoot && candidates.has(file)))) || !module.tree) continue
    const found = placed === "tools" ? [] : pluginsOf(module, !!placed || (isMain && !!owner?.saysPlugin))
    // The rest of a plugin's package is free to export what it likes.
    const isLoose = found.length > 0 && (isMain || !owner?.saysPlugin || owner.entryFiles.length === 0)
    const origin = placed ?? (isLoose ? (isMain ? "package" : "loose") : undefined)
    if (origin) entries.push({ module, origin, plugins: found, closure: sources.closure(module) })
    plugins.push(...found)
    tools.push(...(placed === "tools" ? toolFileTools(module) : found.flatMap((plugin) => plugin.tools)))
  }

  const registered = new Set(tools.map(({ definition }) => definition))
  tools.push(...sources.modules.flatMap((module) => otherTools(module, registered)))

  const loadedModules = new Map(
    entries.flatMap((entry) => [...entry.closure].map((module) => [module, entry] as const)),
  )
  const code = [...plugins.flatMap(({ functions }) => functions), ...tools.map(({ definition }) => definition)]
  return {
    as,
    sources,

    modules: sources.modules,
    configs,
    packages,
    manifests,
    entries,
    plugins,
    hooks: plugins.flatMap((plugin) => plugin.hooks),
    listeners: plugins.flatMap((plugin) => plugin.listeners),
    tools,
    loadedModules,
    pluginModules: new Set([...loadedModules.keys(), ...code.map(moduleOf)]),
  }
}
