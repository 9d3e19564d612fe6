// `ctx.storage`: one file per key, replaced atomically, so that several OpenCode processes can share it.
import { createHash, randomUUID } from "node:crypto"
import fs from "node:fs"
import path from "node:path"
import { causeOf } from "../contract/reporter.ts"

interface Entry {
  key: string
  value: unknown
}
interface Scan {
  prefix: string
  after?: string
  limit?: number
}
export interface Storage {
  get(key: string): unknown
  set(key: string, value: unknown): void
  remove(key: string): void
  scan(options: Scan): { entries: Entry[]; next?: string }
}

const FORMAT = 1
const SPELT_BYTES = 80

/** Hex keeps the order of keys, and is safe on disks that ignore case. A long key ends in its hash. */
function nameOf(key: string): string {
  const bytes = Buffer.from(key)
  const spelt = bytes.toString("hex", 0, SPELT_BYTES)
  return bytes.length <= SPELT_BYTES ? spelt : `${spelt}-${createHash("sha256").update(bytes).digest("hex")}`
}

function read(file: string): Entry | undefined {
  try {
    const { version, key, value } = JSON.parse(fs.readFileSync(file, "utf8"))
    if (version !== FORMAT) throw new Error(`its format is ${version}, not ${FORMAT}`)
    return { key, value }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined
    throw new Error(`Cannot read the stored value in ${file}: ${causeOf(error)}`)
  }
}

export function openStorage(root: string, pluginID: string): Storage {
  const folder = path.join(root, nameOf(pluginID))
  const fileOf = (key: string): string => path.join(folder, `${nameOf(key)}.json`)

  function keysFrom(prefix: string): Buffer[] {
    const start = Buffer.from(prefix).toString("hex", 0, SPELT_BYTES)
    const names = fs.existsSync(folder) ? fs.readdirSync(folder) : []
    return names
      .filter((name) => name.startsWith(start) && name.endsWith(".json"))
      .flatMap((name) =>
        name.includes("-")
          ? (read(path.join(folder, name))?.key ?? [])
          : Buffer.from(name.slice(0, -5), "hex").toString(),
      )
      .filter((key) => key.startsWith(prefix))
      .map((key) => Buffer.from(key))
  }

  return {
    get: (key) => read(fileOf(key))?.value,
    remove: (key) => fs.rmSync(fileOf(key), { force: true }),
    set(key, value) {
      const text = JSON.stringify({ version: FORMAT, key, value })
      const draft = path.join(folder, `${randomUUID()}.tmp`)
      fs.mkdirSync(folder, { recursive: true, mode: 0o700 })
      fs.writeFileSync(draft, text, { mode: 0o600 })
      fs.renameSync(draft, fileOf(key))
    },
    scan({ prefix, after, limit = 100 }) {
      const size = Number.isNaN(limit) ? 100 : Math.min(Math.max(Math.floor(limit), 1), 1000)
      const passed = after === undefined ? undefined : Buffer.from(after)
      const keys = keysFrom(prefix).filter((key) => !passed || key.compare(passed) > 0)
      const page = keys.sort(Buffer.compare).slice(0, size).map(String)
      const entries = page.flatMap((key) => read(fileOf(key)) ?? [])
      return keys.length > size ? { entries, next: page.at(-1) } : { entries }
    },
  }
}
