import { existsSync } from "node:fs"
import path from "node:path"
import { isRecord } from "../contract/record.ts"
import type { Generation } from "../contract/plugins.ts"
import { localFile } from "../platform/local-file.js"
import { type Json } from "./documents.ts"
import { isFolder, manifestIn } from "./sources.ts"

const V1_INDEXES = ["index.ts", "index.tsx", "index.js", "index.mjs", "index.cjs"]
const BUN_CONDITIONS = ["bun", "node", "import", "default"]

function underConditions(value: unknown): string | undefined {
  if (typeof value === "string") return value
  const choices = isRecord(value)
    ? Object.keys(value)
        .filter((key) => BUN_CONDITIONS.includes(key))
        .map((key) => value[key])
    : value
  return Array.isArray(choices) ? choices.map(underConditions).find(Boolean) : undefined
}

function exported(exports: unknown, subpath: string): string | undefined {
  if (!isRecord(exports) || !Object.keys(exports)[0]?.startsWith("."))
    return subpath === "." ? underConditions(exports) : undefined
  if (subpath in exports || subpath === ".") return underConditions(exports[subpath])
  return underConditions(exports["./*"])?.replaceAll("*", subpath.slice(2))
}

/** The file that importing `name` or `name/subpath` of the package in this folder gives on Bun. */
export function packageFile(folder: string, subpath: string): string | undefined {
  const { exports, module, main } = manifestIn(folder) ?? {}
  const choices = exports ? [exported(exports, subpath)] : subpath === "." ? [main, module, "index"] : [subpath]
  return firstFile(folder, choices)
}

function firstFile(folder: string, names: unknown[]): string | undefined {
  return names
    .map((name) => (typeof name === "string" && name ? localFile(path.resolve(folder, name)) : undefined))
    .find(Boolean)
}

function v1Entry(folder: string, { exports, main }: Json, installed: boolean): string | undefined {
  const server = isRecord(exports) ? exports["./server"] : undefined
  const named = (isRecord(server) ? [server.import, server.default, main] : [server, main]).find(
    (name) => name && typeof name === "string",
  )
  if (named) return firstFile(folder, [named])
  // OpenCode 1 never reads exports["."].
  if (installed && isRecord(exports)) return undefined
  return (
    V1_INDEXES.map((name) => path.join(folder, name)).find(existsSync) ??
    firstFile(folder, [manifestIn(folder)?.module])
  )
}

function v2Entry(folder: string, { name, exports }: Json, installed: boolean): string | undefined {
  if (installed || (name && exports)) return packageFile(folder, "./server") ?? packageFile(folder, ".")
  return firstFile(folder, ["server", "index"])
}

/** The module that this OpenCode imports for a file, a folder or an installed package. */
export function entryOf(host: Generation, location: string, installed: boolean): string | undefined {
  if (!isFolder(location)) return existsSync(location) ? location : host === "v1" ? localFile(location) : undefined
  return (host === "v1" ? v1Entry : v2Entry)(location, manifestIn(location) ?? {}, installed)
}
