// Finds the modules that OpenCode would import, and the plugins in them.
import { folderOf, scannedAs } from "../files.ts"
import { gather } from "../syntax/gather.ts"
import type { Module } from "../syntax/module.ts"
import type { Modules } from "./modules.ts"
import { type Plugin, pluginsOf } from "./plugins.ts"
import type { Setting } from "./survey.ts"

/** How OpenCode finds a module. A `loose` one exports a plugin, and nothing is known to import it. */
export type Origin = "plugins" | "tools" | "config" | "package" | "loose"

export interface Entry {
  module: Module
  origin: Origin
  plugins: Plugin[]
  /** The module, and those that it imports. */
  closure: Set<Module>
}

const NAMES_A_HOOK =
  /\b(setup|effect|server|event|tool|config|auth)["']?(:|\(|,? ?\})|["'`](tool|chat|shell|session|permission|experimental|command|file|message|todo)\.[a-z]/
const PASSES_ONE_ON = /@opencode|plugspan|Plugin\b|\bexport (\*|default \w+;?$|\{[^}]*\} from)/m

function mayExportPlugin({ text }: Module): boolean {
  return /\bexports?\b/.test(text) && (PASSES_ONE_ON.test(text) || NAMES_A_HOOK.test(text))
}

export function originByPlace(file: string): Origin | undefined {
  const isIndex = /[\\/](index|server)\.\w+$/.test(file)
  return scannedAs(file) ?? (isIndex && scannedAs(folderOf(file)) === "plugins" ? "plugins" : undefined)
}

/** The files that nothing imports and that may export a plugin. */
function rootsAmong(files: readonly string[], known: readonly Module[], modules: Modules): Module[] {
  const needed = modules.closure(known)
  const rest = gather(files, (file) => modules.at(file) ?? []).filter((module) => !needed.has(module))
  const candidates = new Set(rest.filter(mayExportPlugin))
  for (const module of rest) for (const each of modules.importedBy(module)) candidates.delete(each)
  return [...candidates]
}

/** Plugins outside any entry are `others`. */
export function findEntries(
  files: readonly string[],
  modules: Modules,
  { layout: { origins, named }, packages }: Setting,
): { entries: Entry[]; others: Plugin[] } {
  const isMain = (file: string): boolean => packages.owning(file)?.entryFiles.includes(file) ?? false
  const found = { entries: [] as Entry[], others: [] as Plugin[] }
  const isKnown = (file: string): boolean => !!origins.get(file) || named.has(file) || isMain(file)
  const known = gather(files.filter(isKnown), (file) => modules.at(file) ?? [])
  for (const module of [...known, ...rootsAmong(files, known, modules)]) {
    if (module.error) continue
    const owner = packages.owning(module.path)
    const main = isMain(module.path)
    const placed = origins.get(module.path) ?? (main && owner?.saysPlugin ? "package" : undefined)
    const plugins = placed === "tools" ? [] : pluginsOf(module, placed !== undefined)
    // The rest of a plugin's package is free to export what it likes.
    const isInner = !main && owner?.saysPlugin && owner.entryFiles.length > 0
    const origin = placed ?? (plugins.length === 0 || isInner ? undefined : main ? "package" : "loose")
    if (origin) found.entries.push({ module, origin, plugins, closure: modules.closure([module]) })
    else found.others.push(...plugins)
  }
  return found
}
