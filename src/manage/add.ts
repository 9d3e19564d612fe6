import { existsSync } from "node:fs"
import path from "node:path"
import { pathToFileURL } from "node:url"
import type { Generation } from "../contract/plugins.ts"
import { causeOf } from "../contract/reporter.ts"
import { entryOf } from "../load/entry.ts"
import { installPackage } from "../load/install.ts"
import type { Source } from "../load/options.ts"
import { cachedPackage } from "../load/package-cache.ts"
import { identity, isFolder, isSwitch, toSource } from "../load/sources.ts"
import type { Changes, ConfigFile } from "./changes.ts"
import { inspect } from "./inspect.ts"
import { inline } from "./jsonc-text.ts"
import { updateMarks } from "./marks.ts"
import { parkedCalled } from "./parked.ts"
import { addEntry, allSources, configFor, configOf, scopeOf, type Workplace } from "./scope.ts"
import { ownEntry } from "./self.ts"

function typedSource(word: string, { directory }: Workplace): Source {
  const here = path.resolve(directory, word.replace(/^file:(?!\/\/)/, ""))
  if (/\.(tgz|tar\.gz)$/.test(word) && existsSync(here)) return toSource(`file:${here}`, undefined, directory, "")
  // Without "./", only what cannot be a package name is taken for a path.
  const isPath = existsSync(here) && (word.includes("/") ? !word.startsWith("@") : !isFolder(here))
  const source = toSource(isPath ? here : word, undefined, directory, "")
  if (isSwitch(source)) throw new Error(`"${word}" is not a package name`)
  if (source.kind === "path" && !existsSync(source.target)) throw new Error(`${source.target} does not exist`)
  return source
}

function specFor({ kind, target }: Source, config: ConfigFile, place: Workplace): string {
  if (kind === "package") return target
  if (place.scope !== "project") return pathToFileURL(target).href
  const relative = path.relative(path.dirname(config.file), target).replaceAll("\\", "/")
  return relative.startsWith("../") ? relative : `./${relative}`
}

async function install(source: Source, hosts: Generation[], place: Workplace): Promise<void> {
  let location = source.target
  for (const host of source.kind === "package" ? hosts : []) {
    place.progress?.(`Installing ${source.target} for OpenCode ${host[1]}`)
    location = await installPackage(host, source.target, place.env).catch((error: unknown) => {
      const cached = cachedPackage(host, source.target, place.env)
      if (cached) return cached
      throw new Error(`${source.target} could not be installed: ${causeOf(error)}`)
    })
  }
  if (!entryOf("v1", location, source.kind === "package") && !entryOf("v2", location, source.kind === "package"))
    throw new Error(`${source.target} is not a plugin: it has no server entry point`)
}

/** Installs a plugin for these OpenCodes and lists it. An entry for another version of it keeps its place and options. */
export async function addPlugin(
  changes: Changes,
  word: string,
  hosts: [Generation, ...Generation[]],
  place: Workplace,
): Promise<Source> {
  const source = typedSource(word, place)
  const config = configFor(changes, place)
  if (parkedCalled(word, [config], place).length > 0)
    throw new Error(`it is disabled. Run "plugspan enable ${word}" first.`)
  await install(source, hosts, place)
  const [report] = (await inspect(hosts[0], { ...place, specs: [source.target] })).plugins
  // OpenCode 1 reads only "plugin", and logs an error for what it cannot run there.
  const key = report?.api === "v2" ? "plugins" : "plugin"
  if (report?.api === "v2" && source.kind === "path" && !isFolder(source.target))
    throw new Error(
      `OpenCode 2 skips a listed file. Put ${word} into a plugins/ folder, or add a folder with it as the index.`,
    )

  const scope = place.scope ?? "global"
  const same = (await allSources(place)).filter(
    (other) => identity(other) === identity(source) && scopeOf(other.origin, place) === scope,
  )
  if (same.length === 0) addEntry(changes, config, key, inline(specFor(source, config, place)), place)
  for (const other of same.filter(({ kind }) => kind === "package")) {
    const listing = configOf(changes, other)
    const at = [other.key ?? key, other.index ?? 0]
    const inside = { "[": [0], "{": ["package"] }[listing.raw(at)?.[0] ?? ""] ?? []
    listing.set([...at, ...inside], inline(source.target))
  }
  const own = await ownEntry(changes, { ...place, scope: undefined })
  if (own && report && hosts.includes("v2")) updateMarks(own.config, [report], place)
  return source
}
