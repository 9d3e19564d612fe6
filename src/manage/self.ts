import fs from "node:fs"
import path from "node:path"
import { pathToFileURL } from "node:url"
import { opencodeFolder } from "../load/places.ts"
import { isPlugspan, manifestIn } from "../load/sources.ts"
import { packageRoot } from "../platform/package.ts"
import type { Changes, ConfigFile } from "./changes.ts"
import { inline, type JSONPath } from "./jsonc-text.ts"
import { addEntry, allSources, configFor, configOf, inScope, type Workplace } from "./scope.ts"

/** The spec for the plugspan that is running. One that npx has fetched is copied, because npx's cache does not last. */
function ownSpec(changes: Changes, { env }: Workplace): string {
  const modules = path.dirname(packageRoot)
  if (!/[\\/](_npx|dlx|bunx-[^\\/]*)[\\/]/.test(packageRoot)) return pathToFileURL(packageRoot).href
  const copy = path.join(
    opencodeFolder("data", env),
    "plugspan/installed",
    String(manifestIn(packageRoot)?.version),
    "node_modules",
  )
  changes.also(copy, "a copy of plugspan", () => fs.cpSync(modules, copy, { recursive: true, dereference: true }))
  return pathToFileURL(path.join(copy, "plugspan")).href
}

export interface OwnEntry {
  config: ConfigFile
  path: JSONPath
}

/** The entry whose options count in this scope, if plugspan is listed there. */
export async function ownEntry(changes: Changes, place: Workplace): Promise<OwnEntry | undefined> {
  const source = (await allSources(place)).findLast(
    (other) => other.key && isPlugspan(other) && inScope(other.origin, place),
  )
  return source && { config: configOf(changes, source), path: [source.key ?? "", source.index ?? 0] }
}

/** Lists plugspan in this scope, under "plugin", which both OpenCodes read. */
export async function listSelf(changes: Changes, place: Workplace, spec?: string): Promise<OwnEntry> {
  const config = configFor(changes, place)
  // A project's entry replaces the global one, options and all, so it starts as a copy.
  const global = place.scope === "project" ? await ownEntry(changes, { ...place, scope: "global" }) : undefined
  const source = (await allSources(place)).findLast(
    (other) => other.origin === global?.config.file && isPlugspan(other),
  )
  const listed = source && (source.kind === "path" ? pathToFileURL(source.target).href : source.target)
  const raw = inline(listed ?? spec ?? ownSpec(changes, place))
  const options = global?.config.raw(optionsPath(global))
  addEntry(changes, config, "plugin", options ? `[${raw}, ${options}]` : raw, place)
  return { config, path: ["plugin", config.list("plugin").length - 1] }
}

/** Where an entry's options are, or would be. */
export const optionsPath = ({ config, path: at }: OwnEntry): JSONPath => [
  ...at,
  config.raw(at)?.startsWith("{") ? "options" : 1,
]

/** Sets one of plugspan's options from its source, listing plugspan first if need be. */
export async function setOption(changes: Changes, place: Workplace, name: string, raw: string): Promise<void> {
  const entry = (await ownEntry(changes, place)) ?? (await listSelf(changes, place))
  const { config, path: at } = entry
  const [written, options] = [config.raw(at) ?? "", `{ ${inline(name)}: ${raw} }`]
  if (config.raw(optionsPath(entry)) || written.startsWith("{")) config.set([...optionsPath(entry), name], raw)
  else if (written.startsWith("[")) config.insert(at, options)
  else
    config.set(at, at[0] === "plugin" ? `[${written}, ${options}]` : `{ "package": ${written}, "options": ${options} }`)
}
