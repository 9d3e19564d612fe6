import fs from "node:fs"
import path from "node:path"
import { readDocuments } from "../load/documents.ts"
import type { Source } from "../load/options.ts"
import { identity, isFolder, nameOf } from "../load/sources.ts"
import { denialOf, idsOf, policiesOf, switchOff } from "../load/switches.ts"
import { BUILTINS } from "../plugins/index.ts"
import type { Changes } from "./changes.ts"
import { inspect, type PluginReport } from "./inspect.ts"
import { inline } from "./jsonc-text.ts"
import { isCalled, sourcesCalled } from "./names.ts"
import { disabledFiles, park, parkedCalled, parkedIn, SUFFIX, unpark } from "./parked.ts"
import { allConfigs, allSources, configFor, configOf, inScope, scopeOf, type Workplace } from "./scope.ts"
import { optionsPath, ownEntry, setOption } from "./self.ts"

function rename(changes: Changes, from: string, to: string): void {
  if (fs.existsSync(to)) throw new Error(`${to} is in the way`)
  changes.also(from, `renamed to ${path.basename(to)}`, () => fs.renameSync(from, to))
}

async function reportOn(source: Source, place: Workplace): Promise<PluginReport | undefined> {
  return (await inspect("v2", { ...place, install: false, specs: [source.target] })).plugins[0]
}

/** Switches a built-in on or off. Its settings are kept while it is off. */
export async function switchBuiltin(changes: Changes, name: string, on: boolean, place: Workplace): Promise<void> {
  const entry = (await ownEntry(changes, place)) ?? (await ownEntry(changes, { ...place, scope: "global" }))
  const settings = entry?.config.raw([...optionsPath(entry), name])
  const isOn = settings !== undefined && settings !== "false"
  if (on === isOn) return
  const home = entry && inScope(entry.config.file, place) ? entry.config : undefined
  const kept = on && home && parkedIn(home).some((parked) => parked.name === name) && unpark(home, name)
  await setOption(changes, place, name, kept || String(on))
  if (home && settings?.startsWith("{")) park(home, name, { from: "options" }, settings)
}

/** Switches a plugin off on both OpenCodes, or says where it stays on. */
export async function disablePlugin(changes: Changes, word: string, place: Workplace): Promise<string | undefined> {
  const configs = allConfigs(changes, place)
  if (Object.hasOwn(BUILTINS, word)) return void (await switchBuiltin(changes, word, false, place))
  const isActive = (await allSources(place)).some((source) => isCalled(word, source, place))
  const isOff =
    parkedCalled(word, configs, place).length > 0 || disabledFiles(place).some((file) => isCalled(word, file, place))
  if (isOff && !isActive) return undefined

  const sources = await sourcesCalled(word, { ...place, scope: place.scope === "project" ? undefined : place.scope })
  const last = sources.at(-1) as Source
  const report = await reportOn(last, place)
  const isElsewhere = sources.some(({ origin }) => !inScope(origin, place))
  if (report?.api === "v2" || isElsewhere || (!last.key && isFolder(last.target))) {
    const id = report?.id ?? nameOf(last, place)
    const config =
      last.key && !isElsewhere
        ? configOf(changes, last)
        : configFor(changes, place, place.scope ?? scopeOf(last.origin, place))
    if (!config.list("plugins").includes(`-${id}`)) config.insert(["plugins"], inline(`-${id}`))
    return report?.api === "v2" || !isElsewhere
      ? undefined
      : "OpenCode 1 still runs it: it cannot switch a global plugin off for one project."
  }
  for (const source of sources.toReversed()) {
    const { key: from, index: at = 0, target } = source
    if (from) {
      const config = configOf(changes, source)
      park(config, nameOf(source, place), { from, at, id: report?.id }, config.raw([from, at]) ?? "")
      config.remove([from, at])
    } else rename(changes, target, target + SUFFIX)
  }
  return undefined
}

export async function enablePlugin(changes: Changes, word: string, place: Workplace): Promise<void> {
  const configs = allConfigs(changes, place)
  if (Object.hasOwn(BUILTINS, word)) return switchBuiltin(changes, word, true, place)
  const parked = parkedCalled(word, configs, place)
  const files = disabledFiles(place).filter((file) => isCalled(word, file, place) && inScope(file.origin, place))
  for (const { config, name, from, at } of parked) config.insert([from], unpark(config, name), at)
  for (const { target } of files) rename(changes, target + SUFFIX, target)
  if (parked.length + files.length > 0) return

  const source = (await sourcesCalled(word, { ...place, scope: undefined })).at(-1) as Source
  const denial = denialOf(
    source,
    policiesOf(await readDocuments("v2", place, []), place.env).filter(({ bridged }) => !bridged),
  )
  if (denial) throw new Error(`a policy in ${denial.origin} denies ${word}. Change it there.`)
  const report = await reportOn(source, place)
  const ids = idsOf({ name: nameOf(source, place), id: report?.id, source }, report?.api === "v2" ? "v2" : "v1")
  const entries = (await allSources(place)).filter((other) => other.key || identity(other) === identity(source))
  const own = entries.filter(
    ({ target, origin }) => ids.includes(target.slice(1)) && target.startsWith("-") && inScope(origin, place),
  )
  for (const entry of own.toReversed()) configOf(changes, entry).remove([entry.key ?? "", entry.index ?? 0])
  const broader = switchOff(
    source,
    ids,
    entries.filter((entry) => !own.includes(entry)),
    true,
  )
  if (!broader) return
  // OpenCode 2 would take the name of a plugin that it has not loaded for a package to install.
  if (report?.api === "v1")
    throw new Error(`"${broader.target}" in ${broader.origin} switches ${word} off. Change it there.`)
  const config = inScope(broader.origin, place) ? configOf(changes, broader) : configFor(changes, place)
  config.insert(["plugins"], inline(ids[0]))
}
