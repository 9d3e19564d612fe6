// What configs, package.json files and paths say of the files, before any source is parsed.
import path from "node:path"
import { SOURCE_FILE } from "../files.ts"
import type { Sources } from "../sources.ts"
import { type Config, readConfig } from "./configs.ts"
import { type Origin, originByPlace } from "./entries.ts"
import type { Package, Packages } from "./packages.ts"

export interface Layout {
  configs: Config[]
  /** The packages whose package.json is among the files. */
  manifests: Package[]
  /** Every source file, with its origin where that is known. */
  origins: Map<string, Origin | undefined>
  /** The files that the user named one by one. */
  named: Set<string>
}

export async function layoutOf(
  files: readonly string[],
  named: Set<string>,
  sources: Sources,
  packages: Packages,
): Promise<Layout> {
  const manifests: Package[] = []
  const configs: Config[] = []
  const origins = new Map<string, Origin | undefined>()
  for (const file of files) {
    if (SOURCE_FILE.test(file)) origins.set(file, originByPlace(file))
    else if (path.basename(file) === "package.json") manifests.push(...[packages.at(path.dirname(file)) ?? []].flat())
    else configs.push(...[(await readConfig(file, sources)) ?? []].flat())
  }
  for (const { entryFiles, saysPlugin } of manifests)
    for (const file of entryFiles) origins.set(file, saysPlugin ? "package" : origins.get(file))
  for (const { file } of configs.flatMap((config) => config.listed))
    if (file && !origins.get(file)) origins.set(file, "config")
  return { configs, manifests, origins, named }
}
