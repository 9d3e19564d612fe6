import fs from "node:fs"
import path from "node:path"
import { causeOf } from "../contract/reporter.ts"
import { localFile } from "../platform/local-file.js"
import { BUNDLED_BRIDGE, SOURCE_FILE } from "./files.ts"
import type { Place, Source } from "./rule.ts"
import { Module, type ModuleHost } from "./syntax/module.ts"

export interface Unreadable {
  at: Place
  cause: string
}

const MAX_FILE_MB = 50
const TYPICAL_FILE_CHARACTERS = 2000
const LARGE_JOB_CHARACTERS = 150_000

/** Reads and parses each file once. */
export class Sources implements ModuleHost {
  readonly unreadable: Unreadable[] = []
  readonly #modules = new Map<string, Module | undefined>()
  readonly #targets = new Map<string, string | undefined>()
  #characters: number

  constructor(expectedFiles = 0) {
    this.#characters = expectedFiles * TYPICAL_FILE_CHARACTERS
  }

  get modules(): Module[] {
    return [...this.#modules.values()].filter((module) => module !== undefined)
  }

  read(file: string): Source | undefined {
    try {
      const text = fs.readFileSync(file, "utf8")
      if (text.length > MAX_FILE_MB << 20) throw new Error(`It is larger than ${MAX_FILE_MB} MB`)
      this.#characters += text.length
      return { path: file, text }
    } catch (error) {
      this.unreadable.push({ at: { source: { path: file, text: "" }, start: 0, end: 0 }, cause: causeOf(error) })
      return undefined
    }
  }

  module(file: string): Module | undefined {
    if (this.#modules.has(file)) return this.#modules.get(file)
    const source = this.read(file)
    const module = source && new Module(source, this)

    this.#modules.set(file, module)
    return module
  }

  /** The file that a relative import names. */
  target(from: Module, specifier: string): string | undefined {
    if (!specifier.startsWith(".")) return undefined
    const target = path.resolve(from.path, "..", specifier.replace(/\?.*/, ""))
    if (!this.#targets.has(target)) this.#targets.set(target, this.#modules.has(target) ? target : localFile(target))
    return this.#targets.get(target)
  }

  resolve(from: Module, specifier: string): Module | undefined {
    const file = this.target(from, specifier)
    return file && SOURCE_FILE.test(file) && !BUNDLED_BRIDGE.test(file) ? this.module(file) : undefined
  }

  isLarge(): boolean {
    return this.#characters > LARGE_JOB_CHARACTERS
  }

  /** A module, and all that it imports from its own project. */
  closure(root: Module): Set<Module> {
    const reached = new Set([root])
    for (const module of reached) {
      for (const { specifier } of module.imports) reached.add(this.resolve(module, specifier) ?? root)
    }
    return reached
  }
}
