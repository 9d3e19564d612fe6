import { createRequire } from "node:module"
import { pathToFileURL } from "node:url"

export type EffectModule = typeof import("effect")

/** The copy of `effect` that the plugin in this file imports. Values of one version do not run on another. */
export async function effectFor(file: string | undefined): Promise<EffectModule> {
  let specifier = "effect"
  try {
    specifier = pathToFileURL(createRequire(file ?? import.meta.url).resolve("effect")).href
  } catch {
    // The plugin has none installed, so it uses the one that is supplied to it.
  }
  return import(specifier)
}
