import { existsSync } from "node:fs"
import { createRequire } from "node:module"
import path from "node:path"
import type { Generation } from "../../contract/plugins.ts"
import { findOpenCodes } from "../../platform/opencodes.ts"

const PACKAGES: Record<Generation, string> = { v1: "opencode-ai", v2: "@opencode/cli" }
const PACKAGE_PREFIX: Record<Generation, string> = { v1: "opencode", v2: "@opencode/cli" }

/** The folder of a package, as the current project or else plugspan would find it. */
export function findPackage(name: string): string | undefined {
  const folders = [path.resolve("package.json"), import.meta.url].flatMap(
    (from) => createRequire(from).resolve.paths(name) ?? [],
  )
  return folders.map((folder) => path.join(folder, name)).find((folder) => existsSync(folder))
}

/** An npm package's name tells its generation, which saves starting each candidate to ask. */
export async function findBinary(as: Generation): Promise<string> {
  const folder = findPackage(`${PACKAGE_PREFIX[as]}-${process.platform}-${process.arch}`)
  if (folder) return path.join(folder, "bin", "opencode")
  const installed = (await findOpenCodes()).find(({ generation }) => generation === as)
  if (installed) return installed.binary
  throw new Error(
    `OpenCode ${as.slice(1)} is not installed. "npm install --save-dev ${PACKAGES[as]}" adds it to this project.`,
  )
}
