import path from "node:path"
import { isRecord } from "../../contract/record.ts"
import type { Generation } from "../../contract/plugins.ts"
import { causeOf } from "../../contract/reporter.ts"
import { type Json } from "../../load/documents.ts"
import { entryOf } from "../../load/entry.ts"
import { upwards } from "../../load/places.ts"
import { isFolder } from "../../load/sources.ts"
import { localFile } from "../../platform/local-file.js"
import { folderOf, isFile, OUTPUT_FOLDER, SOURCE_FILE } from "../files.ts"
import type { Source } from "../rule.ts"
import type { Sources } from "../sources.ts"

export interface Package {
  source: Source
  json: Json
  folder: string
  /** Whether its name, keywords or dependencies say that it is a plugin. */
  saysPlugin: boolean
  /** The file that each OpenCode imports once the package is built and installed. */
  entry: Record<Generation, string | undefined>
  /** The same files, or the sources that they are built from. */
  entryFiles: string[]
  isBuilt: boolean
}

function saysPlugin({ name, keywords, dependencies, peerDependencies }: Json): boolean {
  const needs = Object.keys({ ...(dependencies as Json), ...(peerDependencies as Json) })
  const words = [name, keywords].flat().join(" ")
  return (
    !!name && (/opencode-plugin/.test(words) || needs.some((each) => /^(@opencode(-ai)?\/plugin|plugspan)$/.test(each)))
  )
}

/** `src/index.ts` for `dist/index.js`. */
function sourceOf(folder: string, file: string): string | undefined {
  const [output = "", ...rest] = path.relative(folder, file).split(path.sep)
  if (!OUTPUT_FOLDER.test(output)) return undefined
  return ["src", "."].map((base) => localFile(path.join(folder, base, ...rest).replace(/\.\w+$/, ""))).find(Boolean)
}

/** The entry that package.json promises, where the build has not run yet. */
function unbuiltEntry(folder: string, host: Generation, { exports, main, scripts }: Json): string | undefined {
  const server = isRecord(exports) ? exports["./server"] : undefined
  const promised = server ?? (host === "v1" ? main : (exports ?? main))
  const file = /"([^"]+\.[cm]?js)"/.exec(JSON.stringify(promised ?? ""))?.[1]
  if (!file) return undefined
  const target = path.resolve(folder, file)
  return sourceOf(folder, target) || (scripts && !isFolder(path.dirname(target))) ? target : undefined
}

function described(source: Source, json: Json): Package {
  const folder = path.dirname(source.path)
  const entryFor = (host: Generation): string | undefined =>
    unbuiltEntry(folder, host, json) ?? entryOf(host, folder, true)
  const entry = { v1: entryFor("v1"), v2: entryFor("v2") }
  const shipped = Object.values(entry).filter((file) => file !== undefined)
  const entryFiles = [...new Set(shipped.map((file) => sourceOf(folder, file) ?? file))].filter(
    (file) => SOURCE_FILE.test(file) && isFile(file),
  )
  return {
    source,
    json,
    folder,
    saysPlugin: saysPlugin(json),
    entry,
    entryFiles,
    isBuilt: shipped.some((file) => !entryFiles.includes(file)),
  }
}

/** Reads each package.json once. */
export class Packages {
  readonly #sources: Sources
  readonly #known = new Map<string, Package | undefined>()

  readonly #around = new Map<string, Package[]>()

  constructor(sources: Sources) {
    this.#sources = sources
  }

  #read(file: string): Package | undefined {
    const source = isFile(file) && this.#sources.read(file)
    if (!source) return undefined
    try {
      const json: unknown = JSON.parse(source.text.replace(/^\uFEFF/, " "))
      if (!isRecord(json)) throw new Error("It must hold an object")
      return described(source, json)
    } catch (error) {
      const start = Number(/position (\d+)/.exec(causeOf(error))?.[1] ?? 0)
      this.#sources.unreadable.push({ at: { source, start, end: start }, cause: causeOf(error) })
      return undefined
    }
  }

  at(folder: string): Package | undefined {
    if (!this.#known.has(folder)) this.#known.set(folder, this.#read(path.join(folder, "package.json")))
    return this.#known.get(folder)
  }

  /** The packages around a file, nearest first. */
  around(file: string): Package[] {
    const parent = folderOf(file)
    let around = this.#around.get(parent)
    if (!around) this.#around.set(parent, (around = upwards(parent).flatMap((folder) => this.at(folder) ?? [])))
    return around
  }

  owning(file: string): Package | undefined {
    return this.around(file)[0]
  }
}
