import type { Sources } from "../sources.ts"
import { Module, type ModuleHost } from "../syntax/module.ts"

/** The modules of one batch. Their trees are freed with it. */
export class Modules implements ModuleHost {
  readonly isLarge: boolean
  readonly #sources: Sources
  readonly #known = new Map<string, Module | undefined>()

  constructor(sources: Sources, isLarge: boolean) {
    this.#sources = sources
    this.isLarge = isLarge
  }

  get all(): Module[] {
    return [...this.#known.values()].filter((module) => module !== undefined)
  }

  at(file: string): Module | undefined {
    if (this.#known.has(file)) return this.#known.get(file)
    const source = this.#sources.read(file)
    const module = source && new Module(source, this)
    this.#known.set(file, module)
    return module
  }

  resolve(from: Module, specifier: string): Module | undefined {
    const file = this.#sources.importedSource(from.path, specifier)
    return file ? this.at(file) : undefined
  }

  importedBy(module: Module): Module[] {
    // Looking first saves skimming a file that is about to be parsed whole.
    if (!/["']\./.test(module.text)) return []
    return module.imports.map(({ specifier }) => this.resolve(module, specifier)).filter((each) => each !== undefined)
  }

  /** These modules, and all that they import from their own project. */
  closure(roots: readonly Module[]): Set<Module> {
    const reached = new Set(roots)
    for (const module of reached) for (const each of this.importedBy(module)) reached.add(each)
    return reached
  }
}
