import type { Sources } from "../sources.ts"
import type { Arena } from "../syntax/arena.ts"
import { Module, type ModuleHost } from "../syntax/module.ts"

/** The modules of one batch. Those of the batch before are dead once it starts. */
export class Modules implements ModuleHost {
  readonly arena: Arena | undefined
  readonly #sources: Sources
  readonly #known = new Map<string, Module | undefined>()

  constructor(sources: Sources, arena: Arena | undefined) {
    this.#sources = sources
    this.arena = arena
    arena?.clear()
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
    return module.imports.map(({ specifier }) => this.resolve(module, specifier)).filter((each) => each !== undefined)
  }

  /** These modules, and all that they import from their own project. */
  closure(roots: readonly Module[]): Set<Module> {
    const reached = new Set(roots)
    for (const module of reached) for (const each of this.importedBy(module)) reached.add(each)
    return reached
  }
}
