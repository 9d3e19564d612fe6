import fs from "node:fs"
import path from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import type { Generation } from "../contract/plugins.ts"
import type { Env } from "./options.ts"
import { cacheSlot, packageIn, stampsIn } from "./package-cache.ts"
import { INSTALL_DEADLINE_MS, packageManager } from "./package-manager.ts"
import { opencodeFolder } from "./places.ts"

const LOCK_POLL_MS = 100

function isAbandoned(lock: string): boolean {
  try {
    if (Date.now() - fs.statSync(lock).mtimeMs > INSTALL_DEADLINE_MS * 2) return true
    const owner = Number(fs.readFileSync(lock, "utf8"))
    return owner > 0 && !process.kill(owner, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH"
  }
}

/** Runs a job while no other plugspan, in any process, runs one under this lock file. */
export async function withLock<Result>(lock: string, job: () => Promise<Result>): Promise<Result> {
  fs.mkdirSync(path.dirname(lock), { recursive: true })
  for (;;) {
    try {
      fs.writeFileSync(lock, String(process.pid), { flag: "wx" })
      break
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error
      if (isAbandoned(lock)) fs.rmSync(lock, { force: true })
      else await sleep(LOCK_POLL_MS)
    }
  }
  return job().finally(() => fs.rmSync(lock, { force: true }))
}

/** Runs a job in a new folder with an empty package.json, on the same disk as the caches. */
export async function inScratchFolder<Result>(env: Env, job: (folder: string) => Promise<Result>): Promise<Result> {
  const cache = opencodeFolder("cache", env)
  fs.mkdirSync(cache, { recursive: true })
  const scratch = fs.mkdtempSync(path.join(cache, ".plugspan-"))
  const folder = path.join(scratch, "new")
  fs.mkdirSync(folder)
  fs.writeFileSync(path.join(folder, "package.json"), "{}\n")
  return job(folder).finally(() => fs.rmSync(scratch, { recursive: true, force: true }))
}

/** Installs a package anew into that OpenCode's cache and gives its folder. The cache never holds half an install. */
export function installPackage(host: Generation, spec: string, env: Env): Promise<string> {
  const slot = cacheSlot(host, spec, env)
  return inScratchFolder(env, async (folder) => {
    await (await packageManager(env, spec)).install(folder, spec)
    const installed = packageIn(folder, spec)
    if (!installed) throw new Error("the package manager installed nothing")
    const root =
      host === "v1" ? slot : path.join(slot, String(Math.max(Date.now(), ...stampsIn(slot).map((stamp) => stamp + 1))))
    fs.mkdirSync(path.dirname(root), { recursive: true })
    if (fs.existsSync(root)) fs.renameSync(root, path.join(folder, "../old"))
    // npm links a folder by a relative path, which the move would break.
    const linked = fs.lstatSync(installed).isSymbolicLink() && fs.realpathSync(installed)
    if (linked) fs.unlinkSync(installed)
    if (linked) fs.symlinkSync(linked, installed, "junction")
    fs.renameSync(folder, root)
    return path.join(root, path.relative(folder, installed))
  })
}
