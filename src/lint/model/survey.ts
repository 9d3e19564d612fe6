// Works out what the files are to OpenCode. Rules only read the result.
import path from "node:path"
import type { Generation } from "../../contract/plugins.ts"
import { SOURCE_FILE } from "../files.ts"
import { Sources } from "../sources.ts"

import { type Module, moduleOf } from "../syntax/module.ts"

import { type Config, readConfig } from "./configs.ts"
import { type Entry, findEntries, type Origin, originByPlace } from "./entries.ts"
import type { Hook, Listener } from "./hooks.ts"
import { type Package, Packages } from "./packages.ts"
import type { Plugin } from "./plugins.ts"
import { otherTools, type Tool, toolFileTools } from "./tools.ts"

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

export async function survey(
  files: readonly string[],
  named: Set<string>,
  as: Generation | undefined,
): Promise<Survey> {
  const sources = new Sources(files.length)
  const packages = new Packages(sources)
  const manifests: Package[] = []
  const configs: Config[] = []
  const origins = new Map<string, Origin | undefined>()
  for (const file of files) {
    if (SOURCE_FILE.test(file)) origins.set(file, originByPlace(file))
    else if (path.basename(file) === "package.json") manifests.push(...[packages.at(path.dirname(file)) ?? []].flat())
    else configs.push(...[(await readConfig(file, sources)) ?? []].flat())
  }
  for (const { entryFiles, saysPlugin } of manifests)
    for (const file of entryFiles) origins.set(file, saysPlugin ? "package" : origins.get(file))
  for (const { file } of configs.flatMap((config) => config.listed))
    if (file && !origins.get(file)) origins.set(file, "config")

  const { entries, others } = findEntries(origins, named, sources, packages)
  const plugins = [...entries.flatMap((entry) => entry.plugins), ...others]
  const toolFiles = entries.filter(({ origin }) => origin === "tools").map(({ module }) => module)
  const tools = [...plugins.flatMap((plugin) => plugin.tools), ...toolFiles.flatMap(toolFileTools)]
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
