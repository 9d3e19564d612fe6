import { existsSync } from "node:fs"
import path from "node:path"
import { fileURLToPath } from "node:url"
import type { PluginEntry } from "./types.ts"

export type Resolved = readonly [source: string | object, options?: Record<string, unknown>]

/** Makes a path absolute, and leaves an imported plugin as it is. */
export function resolveEntry(entry: PluginEntry): Resolved {
  const [source, options] = Array.isArray(entry) ? entry : [entry]
  if (typeof source !== "string" && !(source instanceof URL)) return [source, options]
  const file = String(source).startsWith("file:") ? fileURLToPath(source) : path.resolve(String(source))
  if (!existsSync(file)) throw new Error(`createHost: there is no plugin at ${file}`)
  return [file, options]
}
