import { existsSync } from "node:fs"
import { OTHER } from "../contract/names.ts"
import type { Generation, V1Plugin, V2Plugin } from "../contract/plugins.ts"
import { causeOf } from "../contract/reporter.ts"
import { ignoreStrayStart } from "../contract/stray-start.ts"
import { type Imported, importPlugin } from "../platform/import.ts"
import type { Discovery } from "./discover.ts"
import { entryOf } from "./entry.ts"
import { apisOf, idOf, toolsFactory, v1Factories, v2Definition } from "./exports.ts"
import type { LoadOptions, Source } from "./options.ts"
import { effectFolderFor, fetchPackage, locatePackage } from "./packages.ts"
import { isFolder, nameOf, packageNameAt } from "./sources.ts"
import { denialOf, idsOf, type Policy, switchOff } from "./switches.ts"
import { isToRun, isUnlistedFolder, runsNatively, whyUnseen } from "./verdict.ts"

/** With none of `plugin`, `cause` and `off`, it is the other API's business, or no plugin. */
export interface Outcome {
  source: Source
  name: string
  /** The package's folder, or the path. */
  location?: string
  id?: string
  apis?: Generation[]
  plugin?: V1Plugin | V2Plugin
  /** Why it cannot run. */
  cause?: string
  /** Why it is meant not to run. */
  off?: string
  watched: string[]
}

export interface Setting extends LoadOptions {
  api: Generation
  found: Discovery
  policies: Policy[]
}

const BUILT_INTO_V1 = ["opencode-openai-codex-auth", "opencode-copilot-auth"]

function whyOff(outcome: Outcome, { api, found, policies }: Setting, idIsKnown: boolean): string | undefined {
  const denial = denialOf(
    outcome.source,
    policies.filter(({ bridged }) => !bridged),
  )
  if (denial) return `a policy in ${denial.origin} denies it`
  const entry = switchOff(outcome.source, idsOf(outcome, api), found.seenBy.v2, idIsKnown)
  return entry && `"${entry.target}" in ${entry.origin} switches it off`
}

async function read(file: string, outcome: Outcome, setting: Setting): Promise<Imported> {
  const imported = await importPlugin(file, {
    watched: outcome.watched,
    fetchPackage: (name) => fetchPackage(name, setting),
  })
  const { module } = imported
  if (outcome.source.kind !== "tools") Object.assign(outcome, { id: idOf(module), apis: apisOf(module) })
  const definition = setting.api === "v2" && setting.inside === "v1" && v2Definition(module)
  if (definition) ignoreStrayStart(definition)
  return imported
}

/** Finds the module for the API asked for, unless the host runs the plugin. Each OpenCode may import another one. */
async function findModule(outcome: Outcome, setting: Setting): Promise<string | undefined> {
  const { source } = outcome
  const { api, inside } = setting
  const isPackage = source.kind === "package"
  if (api === "v1" && isPackage && BUILT_INTO_V1.includes(outcome.name))
    throw new Error("OpenCode has this built in and skips it. Remove it.")
  const hostSeesIt = !whyUnseen(source, setting)
  const location = (outcome.location = isPackage
    ? await locatePackage(source.target, hostSeesIt, setting)
    : source.target)
  if (packageNameAt(location) === "plugspan") return undefined
  if (!existsSync(location)) outcome.watched.push(location)

  const [file, otherFile] = [api, OTHER[api]].map((host) => entryOf(host, location, isPackage))
  if (!file && !otherFile && !isUnlistedFolder(source))
    throw new Error(`${location} ${isFolder(location) ? "has no server entry point" : "does not exist"}`)
  if (api === inside) return file
  if (hostSeesIt && otherFile && runsNatively(inside, await read(otherFile, outcome, setting))) return undefined
  return file ?? otherFile
}

async function pluginOf(outcome: Outcome, setting: Setting): Promise<Outcome["plugin"]> {
  const { source, name } = outcome
  if (source.kind === "tools" && setting.api === "v2") return undefined
  outcome.off = whyOff(outcome, setting, false)
  const file = !outcome.off && (source.kind === "tools" ? source.target : await findModule(outcome, setting))
  if (!file) return undefined
  const imported = await read(file, outcome, setting)
  outcome.off = whyOff(outcome, setting, true)
  if (outcome.off) return undefined

  const common = { name, file, options: source.options }
  if (source.kind === "tools") return { ...common, factories: [toolsFactory(imported.module, file)] }
  if (!isToRun(source, imported, setting)) return undefined
  const definition = setting.api === "v2" && v2Definition(imported.module)
  if (!definition) return { ...common, factories: v1Factories(imported.module) }
  return { ...common, definition, effectFolder: await effectFolderFor({ ...common, definition }, setting) }
}

/** Installs and imports one source, and decides who runs it. It never rejects. */
export async function loadSource(source: Source, setting: Setting): Promise<Outcome> {
  const outcome: Outcome = { source, name: nameOf(source, setting), watched: [] }
  try {
    outcome.plugin = await pluginOf(outcome, setting)
  } catch (error) {
    outcome.cause = causeOf(error)
  }
  return outcome
}
