import { createRequire } from "node:module"
import { pathToFileURL } from "node:url"
import { standIns } from "../platform/stand-ins.ts"

export type EffectModule = typeof import("effect")

/** The copy of `effect` that the plugin in this file imports. Values of one version do not run on another. */
export async function effectFor(file: string | undefined): Promise<EffectModule> {
  const supplied = standIns.folders.effect
  for (const from of [file ?? import.meta.url, ...(supplied ? [`${supplied}/`] : [])]) {
    try {
      return import(pathToFileURL(createRequire(from).resolve("effect")).href)
    } catch {
      // The plugin has none installed, so it uses the one that is supplied to it.
    }
  }
  return import("effect")
}
