// Node 20 has no compile cache of its own.
import fs from "node:fs"
import { createRequire } from "node:module"
import path from "node:path"
import { Script } from "node:vm"
import { writeAtomically } from "../platform/atomic-write.ts"
import { userFolder } from "../platform/folders.ts"

/** Without a cache that can be read and written, a command is only slower. */
function attempt<Result>(job: () => Result): Result | undefined {
  try {
    return job()
  } catch {
    return undefined
  }
}

export interface Compiled<Exports> {
  exports: Exports
  /** Whether no run of this kind has saved its code yet. */
  lacks(kind: string): boolean
  /** V8 compiles a function when it first runs, so this is for the end of a run. It keeps what other kinds saved. */
  save(kind: string): void
}

/** Runs a CommonJS bundle with V8's compiled code from earlier runs. The bundle cannot use `import()`. */
export function runCompiled<Exports>(bundle: string, cacheName: string): Compiled<Exports> {
  const cache = path.join(userFolder("cache"), "plugspan", `${cacheName}.v8`)
  // V8 checks only its own version and the length of the source.
  const { ino, ctimeMs } = fs.statSync(bundle)
  const stamp = `${bundle} ${ino} ${ctimeMs} ${process.execPath}`
  const stored = attempt(() => fs.readFileSync(cache))
  const headEnd = stored?.indexOf("\n") ?? 0
  const [storedStamp, ...storedKinds] = stored?.toString("utf8", 0, headEnd).split("\0") ?? []
  const cachedData = storedStamp === stamp ? stored?.subarray(headEnd + 1) : undefined
  const source = `(function (exports, require, __filename) {${fs.readFileSync(bundle, "utf8")}\n})`
  const script = new Script(source, { filename: bundle, cachedData })
  const kinds = cachedData && !script.cachedDataRejected ? storedKinds : []
  const exports = {} as Exports
  script.runInThisContext()(exports, createRequire(bundle), bundle)
  return {
    exports,
    lacks: (kind) => !kinds.includes(kind),
    save(kind) {
      const head = Buffer.from(`${[stamp, ...kinds, kind].join("\0")}\n`)
      attempt(() => writeAtomically(cache, Buffer.concat([head, script.createCachedData()])))
    },
  }
}
