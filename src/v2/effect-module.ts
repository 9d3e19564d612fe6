import { createRequire } from "node:module"
import path from "node:path"
import { pathToFileURL } from "node:url"
import type { V2Plugin } from "../contract/plugins.ts"

export type EffectModule = typeof import("effect")

/** The copy of `effect` that the plugin imports, or else the one that it is supplied with. */
export async function effectFor({ file, effectFolder }: Partial<V2Plugin> = {}): Promise<EffectModule> {
  const resolved = [file, effectFolder && path.join(effectFolder, "index.js"), import.meta.url].flatMap((importer) => {
    try {
      return importer ? createRequire(importer).resolve("effect") : []
    } catch {
      return []
    }
  })[0]
  if (!resolved) throw new Error(`it needs the package "effect", which is not installed`)
  return import(path.isAbsolute(resolved) ? pathToFileURL(resolved).href : resolved)
}
