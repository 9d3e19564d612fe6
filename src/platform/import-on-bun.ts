import { createRequire } from "node:module"
import path from "node:path"
import { type Bun, type BunLoader, bun, bunResolve } from "./bun.ts"
import { upwards } from "./folders.ts"
import type { Attempt, Imported } from "./import.ts"
import { IMPORT, isInstalled, type SourceGraph } from "./source-graph.ts"
import { hasStandIn, packageOf, standIns } from "./stand-ins.ts"

type Replacements = Map<string, string>

const { cache } = createRequire(import.meta.url)
// A virtual module would supply a package more simply, but to the whole process, over any installed copy.
// So a file that lacks one is loaded under a query, which OpenCode's own imports never have, with that import replaced.
const COPY = `plugspan=${Math.random().toString(36).slice(2, 8)}`
const copies = new Map<string, { text: string; replacements: Replacements }>()
let copyCount = 0

const loaderOf = (file: string): BunLoader => (/([jt]sx|ts)$/.exec(file)?.[1] as BunLoader | undefined) ?? "js"

/** Each match is first given a name of its own, so that Bun's parser can tell the imports from text that looks like one. */
function replaceImports(text: string, replacements: Replacements, loader: BunLoader): string {
  const replace = (to: (specifier: string, at: number) => string | undefined): string =>
    text.replace(IMPORT, (whole, head: string, specifier: string, at: number) => {
      const other = replacements.has(specifier) && to(specifier, at)
      return other ? `${head}${whole.at(-1)}${other}${whole.at(-1)}` : whole
    })
  const found = new (bun as Bun).Transpiler({ loader }).scanImports(
    replace((_, at) => `${COPY}${at}`).replace(/^#!/, "//"),
  )
  const real = new Set(found.map((item) => item.path))
  const escaped = (file = ""): string => JSON.stringify(file).slice(1, -1).replaceAll("'", "\\'")
  return replace((specifier, at) => (real.has(`${COPY}${at}`) ? escaped(replacements.get(specifier)) : undefined))
}

function loadCopy({ path: name }: { path: string }): { contents: string; loader: BunLoader } {
  const { text = "", replacements = new Map() } = copies.get(name) ?? {}
  const loader = loaderOf(name.slice(0, name.lastIndexOf("?")))
  return { contents: replaceImports(text, replacements, loader), loader }
}

function standInFor(specifier: string, importer: string): string | undefined {
  if (bunResolve(specifier, path.dirname(importer))) return undefined
  const folder = standIns.folders[packageOf(specifier)]
  return standIns.files[specifier] ?? (folder && bunResolve(specifier, folder))
}

/** Prepares copies of the files that lack one of these packages, and of the files on the way to them. */
function copyWithStandIns(entry: string, graph: SourceGraph, names: string[], supplied: Set<string>): string {
  const changed = new Map<string, Replacements>()
  const replace = (file: string, specifier: string, by: string): unknown =>
    changed.set(file, (changed.get(file) ?? new Map()).set(specifier, by))
  for (const [file, { packages }] of graph)
    for (const specifier of packages.filter((item) => names.includes(packageOf(item)))) {
      const standIn = standInFor(specifier, file)
      if (standIn) replace(file, specifier, standIn)
      if (standIn) supplied.add(packageOf(specifier))
    }
  if (changed.size === 0) return entry

  if (copyCount++ === 0)
    bun?.plugin({
      name: "plugspan",
      setup: (build) => build.onLoad({ filter: new RegExp(`\\?${COPY}-\\d+$`) }, loadCopy),
    })
  const copyOf = (file: string): string => `${file}?${COPY}-${copyCount}`
  for (const copied of changed.keys())
    for (const [file, { helpers }] of graph)
      for (const [specifier, helper] of helpers) if (helper === copied) replace(file, specifier, copyOf(helper))
  for (const [file, replacements] of changed)
    copies.set(copyOf(file), { text: graph.get(file)?.text ?? "", replacements })
  return copyOf(entry)
}

/** Bun remembers what each folder holds, until it fails to find an absolute path there. */
function forgetFolders(file: string, name: string): void {
  for (const folder of upwards(path.dirname(file)).toReversed())
    for (const inner of upwards(path.join(folder, "node_modules", name), folder).toReversed())
      bunResolve(path.join(inner, COPY), folder)
}

/** A failed `import()` shows only when the plugin runs, too late for a retry. */
function importedLater(graph: SourceGraph): string[] {
  const calls = [...graph.values()].flatMap(({ text }) => [...text.matchAll(/\bawait import\(\s*["']([^"'\n]+)/g)])
  return calls.map((call) => packageOf(call[1] ?? ""))
}

export async function importOnce({ file, sources, fresh, missed }: Attempt): Promise<Imported> {
  if (isInstalled(file) && !fresh) return { module: await import(file), supplied: [] }
  const graph = sources()
  if (fresh) for (const name of graph.keys()) delete cache[name]
  for (const name of missed.slice(-1)) forgetFolders(file, name)
  const supplied = new Set<string>()
  const module = await import(
    copyWithStandIns(file, graph, [...missed, ...importedLater(graph)].filter(hasStandIn), supplied)
  )
  return { module, supplied: missed.filter((name) => supplied.has(name)) }
}
