// Starts the bundle, with V8's compiled code from an earlier run. Node 20 has no compile cache of its own.
import fs from "node:fs"
import { createRequire } from "node:module"
import path from "node:path"
import { Script } from "node:vm"
import { writeAtomically } from "../../platform/atomic-write.ts"
import { userFolder } from "../../platform/folders.ts"
import type * as Bundle from "./bundle.ts"

const BUNDLE = path.join(__dirname, "bundle.cjs")
const CACHE = path.join(userFolder("cache"), "plugspan", "lint.v8")
const isWorker = process.argv[2] !== "lint"

// V8 checks only its own version and the length of the source.
const { ino, ctimeMs } = fs.statSync(BUNDLE)
const stamp = Buffer.from(`${BUNDLE} ${ino} ${ctimeMs}\n`)

/** Without a cache that can be read and written, lint is only slower. */
function attempt<Result>(job: () => Result): Result | undefined {
  try {
    return job()
  } catch {
    return undefined
  }
}

const stored = attempt(() => fs.readFileSync(CACHE))
const cachedData = stored?.subarray(0, stamp.length).equals(stamp) ? stored.subarray(stamp.length) : undefined
const source = `(function (exports, require, __filename) {${fs.readFileSync(BUNDLE, "utf8")}\n})`
const script = new Script(source, { filename: BUNDLE, cachedData })
if (!isWorker && (!cachedData || script.cachedDataRejected)) {
  // At the end, the functions that ran have been compiled too.
  process.on("exit", () => attempt(() => writeAtomically(CACHE, Buffer.concat([stamp, script.createCachedData()]))))
}

const bundle = {} as typeof Bundle
script.runInThisContext()(bundle, createRequire(BUNDLE), BUNDLE)
if (isWorker) bundle.work()
else bundle.run(process.argv.slice(3))
