import { existsSync } from "node:fs"
import { createRequire } from "node:module"
import path from "node:path"
import type { Generation } from "../../contract/plugins.ts"

const PACKAGE_PREFIX: Record<Generation, string> = { v1: "opencode", v2: "@opencode/cli" }

/** The folder of a package, as the current project or else plugspan would find it. */
export function findPackage(name: string): string | undefined {
  const folders = [path.resolve("package.json"), import.meta.url].flatMap(
    (from) => createRequire(from).resolve.paths(name) ?? [],
  )
  return folders.map((folder) => path.join(folder, name)).find((folder) => existsSync(folder))
}

export function findBinary(as: Generation): string {
  const folder = findPackage(`${PACKAGE_PREFIX[as]}-${process.platform}-${process.arch}`)
  if (!folder) throw new Error(`OpenCode ${as.slice(1)} is not installed`)
  return path.join(folder, "bin/opencode")
}
