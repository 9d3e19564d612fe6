import { realpathSync } from "node:fs"
import { START_DEADLINE_MS } from "../contract/plugins.ts"
import { causeOf } from "../contract/reporter.ts"
import { bun } from "./bun.ts"
import { settlesWithin } from "./deadline.ts"
import { isInstalled, scanSources, type SourceGraph } from "./source-graph.ts"
import { hasStandIn, packageOf, standIns } from "./stand-ins.ts"

export interface Imported {
  module: Record<string, unknown>
  /** The packages that it cannot be imported without, and that were not installed for it. */
  supplied: string[]
}

/** One try at importing a file. */
export interface Attempt {
  file: string
  sources(): SourceGraph
  /** Whether to pass over what the runtime remembers of these files: their old code, or their failure. */
  fresh: boolean
  /** The packages that earlier tries missed. */
  missed: string[]
}

export interface ImportOptions {
  /** Collects the paths whose change calls for a new import, also when this one fails. */
  watched?: string[]
  /** Installs a missing package, if it is one to supply, and gives a folder from which it resolves. */
  fetchPackage?(name: string): Promise<string | undefined>
}

interface BuildError {
  message: string
  errors?: BuildError[]
  position?: { file: string; line: number; column: number }
}

const texts = new Map<string, string>()
const imports = new Map<string, { version: string; result: Promise<Imported> }>()

function missingPackage(error: unknown): string | undefined {
  const specifier = /^Cannot find (?:package|module) ['"]([@\w][^'":]*)['"]/.exec(causeOf(error))?.[1]
  return specifier && packageOf(specifier)
}

/** Bun's message for a syntax error only counts the errors, or leaves out the file. */
function located(error: unknown): unknown {
  const { message, position } =
    (error as BuildError | undefined)?.errors?.[0] ?? (error as BuildError | undefined) ?? {}
  return position?.file
    ? new Error(`${position.file.split("?")[0]}:${position.line}:${position.column}: ${message}`)
    : error
}

async function importInTime(attempt: Attempt): Promise<Imported> {
  const { importOnce } = await (bun ? import("./import-on-bun.ts") : import("./import-on-node.ts"))
  const imported = importOnce(attempt)
  if (await settlesWithin(START_DEADLINE_MS, imported)) return imported
  throw new Error(`it was still being imported after ${START_DEADLINE_MS / 1000} s`)
}

async function importSupplying(attempt: Attempt, options: ImportOptions): Promise<Imported> {
  try {
    return await importInTime(attempt)
  } catch (error) {
    const name = missingPackage(error)
    if (!name) throw located(error)
    // First try a stand-in, or just once more: OpenCode's own import may have failed before the package was installed.
    const misses = attempt.missed.filter((other) => other === name).length
    if (misses > 0 || !(bun || hasStandIn(name))) {
      const folder = misses < 2 && (await options.fetchPackage?.(name))
      if (!folder) throw error
      standIns.folders[name] = folder
    }
    return importSupplying({ ...attempt, fresh: true, missed: [...attempt.missed, name] }, options)
  }
}

/**
 * Imports a plugin as OpenCode's Bun would. A module that is already evaluated, by OpenCode too, is reused, unless
 * it or a helper has changed since. Files in node_modules count as never changing.
 */
export async function importPlugin(entry: string, options: ImportOptions = {}): Promise<Imported> {
  const file = realpathSync(entry)
  const local: SourceGraph = isInstalled(file) ? new Map() : scanSources(file)
  const before = imports.get(file)
  let fresh = before !== undefined
  for (const [name, { text, gaps }] of local) {
    options.watched?.push(name, ...gaps)
    fresh ||= (texts.get(name) ?? text) !== text
    texts.set(name, text)
  }
  const version = Array.from(local.values(), ({ text }) => text).join("\0")
  if (before?.version === version) return before.result

  const sources = (): SourceGraph => (local.size > 0 ? local : scanSources(file))
  const result = importSupplying({ file, sources, fresh, missed: [] }, options)
  const entered = { version, result }
  imports.set(file, entered)
  // An install can mend this without any edit.
  result.catch((error: unknown) => missingPackage(error) && (entered.version = "\0"))
  return result
}
