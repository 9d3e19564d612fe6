import { existsSync } from "node:fs"
import path from "node:path"
import type { LoadOptions } from "./options.ts"
import { opencodeFolder } from "./places.ts"
import { parseSpec } from "./sources.ts"

/** The folder of an installed package. */
export async function locatePackage(spec: string, { env }: LoadOptions): Promise<string> {
  const { name = spec } = parseSpec(spec)
  const folder = path.join(
    opencodeFolder("cache", env),
    "packages",
    name === spec ? `${spec}@latest` : spec,
    "node_modules",
    name,
  )
  if (!existsSync(folder)) throw new Error("it is not installed")
  return folder
}
