import { readFileSync, realpathSync } from "node:fs"
import path from "node:path"
import { fileURLToPath } from "node:url"
import { bunResolve } from "./bun.ts"
import { localFile } from "./local-file.js"
import { packageRoot } from "./package.ts"

export interface SourceFile {
  text: string
  /** The file for each import of a path. One that does not exist yet has its folder in `gaps`. */
  helpers: Map<string, string>
  gaps: string[]
  /** The other imports. */
  packages: string[]
}

export type SourceGraph = Map<string, SourceFile>

/** Also matches in comments and strings. A file too many is only watched in vain, and parsing costs ten times more. */
export const IMPORT = /\b((?:from|import|require)\s*(?:\(\s*)?)["']([^"'\n]+)["']/g
const ALIAS = /^(#|[@~]\/)/
const OWN_CODE = ["src", "dist"].map((folder) => path.join(packageRoot, folder, path.sep))

export const isInstalled = (file: string): boolean => file.split(path.sep).includes("node_modules")

function pathOf(specifier: string, folder: string): string | undefined {
  if (specifier.startsWith("file:///")) return fileURLToPath(specifier.replace(/%(?![\da-f]{2})|%2f/gi, "%25"))
  if (specifier.startsWith(".") || path.isAbsolute(specifier)) return path.resolve(folder, specifier)
  return ALIAS.test(specifier) ? bunResolve(specifier, folder) : undefined
}

/** A module and the files that it imports by path, as they are on disk now. */
export function scanSources(entry: string): SourceGraph {
  const graph: SourceGraph = new Map()
  const files = new Set([entry])
  for (const file of files) {
    const source: SourceFile = { text: readFileSync(file, "utf8"), helpers: new Map(), gaps: [], packages: [] }
    graph.set(file, source)
    if (!/\.[cm]?[jt]sx?$/.test(file)) continue
    for (const specifier of new Set(Array.from(source.text.matchAll(IMPORT), (match) => match[2] ?? ""))) {
      const named = pathOf(specifier, path.dirname(file))
      const found = named && localFile(named)
      const helper = found && realpathSync(found)
      if (!named) source.packages.push(specifier)
      else if (!helper) source.gaps.push(path.dirname(named))
      else if (isInstalled(helper) === isInstalled(entry) && !OWN_CODE.some((own) => helper.startsWith(own))) {
        source.helpers.set(specifier, helper)
        files.add(helper)
      }
    }
  }
  return graph
}
