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

/** Runs a CommonJS bundle with V8's compiled code from an earlier run, and gives its exports. It cannot use `import()`. */
export function runCompiled<Exports>(bundle: string, cacheName: string, updatesCache = true): Exports {
  const cache = path.join(userFolder("cache"), "plugspan", `${cacheName}.v8`)
  // V8 checks only its own version and the length of the source.
  const { ino, ctimeMs } = fs.statSync(bundle)
  const stamp = Buffer.from(`${bundle} ${ino} ${ctimeMs} ${process.execPath}\n`)
  const stored = attempt(() => fs.readFileSync(cache))
  const cachedData = stored?.subarray(0, stamp.length).equals(stamp) ? stored.subarray(stamp.length) : undefined
  const source = `(function (exports, require, __filename) {${fs.readFileSync(bundle, "utf8")}\n})`
  const script = new Script(source, { filename: bundle, cachedData })
  if (updatesCache && (!cachedData || script.cachedDataRejected)) {
    // At the end, the functions that ran have been compiled too.
    process.on("exit", () => attempt(() => writeAtomically(cache, Buffer.concat([stamp, script.createCachedData()]))))
  }
  const exports = {} as Exports
  script.runInThisContext()(exports, createRequire(bundle), bundle)
  return exports
}
