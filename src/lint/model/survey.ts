// Works out what a batch of source files is to OpenCode. Rules only read the result.
import type { Generation } from "../../contract/plugins.ts"
import type { Arena } from "../syntax/arena.ts"
import { gather } from "../syntax/gather.ts"
import type { Sources } from "../sources.ts"
import { type Module, moduleOf } from "../syntax/module.ts"
import type { Config } from "./configs.ts"
import { type Entry, findEntries } from "./entries.ts"
import type { Hook, Listener } from "./hooks.ts"
import type { Layout } from "./layout.ts"
import { Modules } from "./modules.ts"
import type { Packages } from "./packages.ts"
import type { Plugin } from "./plugins.ts"
import { otherTools, type Tool, toolFileTools } from "./tools.ts"

/** What all batches share. */
export interface Setting {
  /** The OpenCode that every plugin is to run on, if the user named one. */
  as: Generation | undefined
  layout: Layout
  sources: Sources
  packages: Packages
  /** Only a large job repays the start-up of one. */
  arena?: Arena | undefined
}

/** Batches are cut by size, so what a rule finds in one plugin must not depend on which others are here. */
export interface Survey extends Pick<Setting, "as" | "sources" | "packages"> {
  configs: Config[]
  modules: Module[]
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

export function survey(files: readonly string[], setting: Setting): Survey {
  const { as, layout, sources, packages, arena } = setting
  const modules = new Modules(sources, arena)
  const { entries, others } = findEntries(files, modules, setting)
  const plugins = [...gather(entries, (entry) => entry.plugins), ...others]
  const toolFiles = entries.filter(({ origin }) => origin === "tools").map(({ module }) => module)
  const tools = [...gather(plugins, (plugin) => plugin.tools), ...gather(toolFiles, toolFileTools)]
  const registered = new Set(tools.map(({ definition }) => definition))
  tools.push(...gather(modules.all, (module) => otherTools(module, registered)))

  const loadedModules = new Map<Module, Entry>()
  for (const entry of entries) for (const module of entry.closure) loadedModules.set(module, entry)
  const code = [...gather(plugins, ({ functions }) => functions), ...tools.map(({ definition }) => definition)]
  return {
    as,
    sources,
    packages,
    configs: layout.configs,
    modules: modules.all,
    entries,
    plugins,
    hooks: gather(plugins, (plugin) => plugin.hooks),
    listeners: gather(plugins, (plugin) => plugin.listeners),
    tools,
    loadedModules,
    pluginModules: new Set([...loadedModules.keys(), ...code.map(moduleOf)]),
  }
}
