// Finds the modules that OpenCode would import, and the plugins in them.
import path from "node:path"
import { scannedAs } from "../files.ts"
import type { Sources } from "../sources.ts"
import type { Module } from "../syntax/module.ts"
import type { Packages } from "./packages.ts"
import { type Plugin, pluginsOf } from "./plugins.ts"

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
  const isIndex = /^(index|server)$/.test(path.parse(file).name)
  return scannedAs(file) ?? (isIndex && scannedAs(path.dirname(file)) === "plugins" ? "plugins" : undefined)
}

/** Parses every file, and returns those that nothing imports and that may export a plugin. The other trees are dropped. */
function rootsAmong(files: Iterable<string>, known: readonly Module[], sources: Sources): Module[] {
  const needed = new Set(known.flatMap((module) => [...sources.closure(module)]))
  const imported = new Set<string | undefined>()
  const candidates: Module[] = []
  for (const file of files) {
    const module = sources.module(file)
    if (!module) continue
    for (const { specifier } of module.imports) imported.add(sources.target(module, specifier))
    if (needed.has(module)) continue
    if (mayExportPlugin(module)) candidates.push(module)
    else module.release()
  }
  return candidates.filter((module) => !imported.has(module.path))
}

/** `origins` has every source file, with its origin where that is known. Plugins outside any entry are `others`. */
export function findEntries(
  origins: Map<string, Origin | undefined>,
  named: Set<string>,
  sources: Sources,
  packages: Packages,
): { entries: Entry[]; others: Plugin[] } {
  const isMain = (file: string): boolean => packages.owning(file)?.entryFiles.includes(file) ?? false
  const known = [...origins].flatMap(
    ([file, origin]) => ((origin || named.has(file) || isMain(file)) && sources.module(file)) || [],
  )
  const found = { entries: [] as Entry[], others: [] as Plugin[] }
  for (const module of [...known, ...rootsAmong(origins.keys(), known, sources)]) {
    if (!module.tree) continue
    const [owner, main] = [packages.owning(module.path), isMain(module.path)]
    const placed = origins.get(module.path) ?? (main && owner?.saysPlugin ? "package" : undefined)
    const plugins = placed === "tools" ? [] : pluginsOf(module, placed !== undefined)
    // The rest of a plugin's package is free to export what it likes.
    const isInner = !main && owner?.saysPlugin && owner.entryFiles.length > 0
    const origin = placed ?? (plugins.length === 0 || isInner ? undefined : main ? "package" : "loose")
    if (origin) found.entries.push({ module, origin, plugins, closure: sources.closure(module) })
    else found.others.push(...plugins)
  }
  return found
}
