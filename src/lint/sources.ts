import fs from "node:fs"
import path from "node:path"
import { causeOf } from "../contract/reporter.ts"
import { localFile } from "../platform/local-file.js"
import { BUNDLED_BRIDGE, SOURCE_FILE } from "./files.ts"
import type { Place, Source } from "./rule.ts"

export interface Unreadable {
  at: Place
  cause: string
}

/** What has been learnt from the disk, as data that can be handed to another thread. */
export interface Known {
  texts: Map<string, Source & { failure?: string }>
  /** For each folder, the files that relative imports name there. */
  targets: Map<string, Map<string, string | undefined>>
}

const MAX_FILE_MB = 50

function loaded(file: string): Source & { failure?: string } {
  try {
    const text = fs.readFileSync(file, "utf8")
    if (text.length > MAX_FILE_MB << 20) throw new Error(`It is larger than ${MAX_FILE_MB} MB`)
    return { path: file, text }
  } catch (error) {
    return { path: file, text: "", failure: causeOf(error) }
  }
}

/** Most imports name a neighbour, which does not need the slow `path.resolve`. */
function resolved(folder: string, specifier: string): string {
  if (/^\.\/\w[\w.-]*$/.test(specifier)) return folder + specifier.slice(2)
  return path.resolve(folder, specifier.replace(/\?.*/, ""))
}

/** Reads each file, and resolves each import, once. */
export class Sources {
  readonly unreadable: Unreadable[] = []
  readonly known: Known
  readonly #files = new Map<string, string | undefined>()

  constructor(known: Known = { texts: new Map(), targets: new Map() }) {
    this.known = known
  }

  /** A file that cannot be read is empty here, and is not reported. */
  peek(file: string): Source & { failure?: string } {
    let source = this.known.texts.get(file)
    if (!source) this.known.texts.set(file, (source = loaded(file)))
    return source
  }

  read(file: string): Source | undefined {
    const source = this.peek(file)
    if (source.failure === undefined) return source
    this.unreadable.push({ at: { source, start: 0, end: 0 }, cause: source.failure })
    return undefined
  }

  /** The file that a relative import names. */
  target(from: string, specifier: string): string | undefined {
    if (!specifier.startsWith(".")) return undefined
    const folder = from.slice(0, from.lastIndexOf(path.sep) + 1)
    let targets = this.known.targets.get(folder)
    if (!targets) this.known.targets.set(folder, (targets = new Map()))
    if (!targets.has(specifier)) targets.set(specifier, this.#fileAt(resolved(folder, specifier)))
    return targets.get(specifier)
  }

  #fileAt(name: string): string | undefined {
    if (!this.#files.has(name))
      this.#files.set(
        name,
        localFile(name, (file) => !!this.known.texts.get(file)?.text),
      )
    return this.#files.get(name)
  }

  /** The same, if it is the project's own code. */
  importedSource(from: string, specifier: string): string | undefined {
    const file = this.target(from, specifier)
    return file && SOURCE_FILE.test(file) && !BUNDLED_BRIDGE.test(file) ? file : undefined
  }
}
