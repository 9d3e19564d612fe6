import path from "node:path"
import { type Generation, START_DEADLINE_MS, type V1Plugin, type V2Plugin } from "../contract/plugins.ts"
import { causeOf } from "../contract/reporter.ts"
import { importPlugin } from "../platform/import.ts"
import { type Json, readDocuments } from "./documents.ts"
import { entryOf } from "./entry.ts"
import { apisOf, idOf, toolsOf, v1Factories, v1Refusal, v2Definition } from "./exports.ts"
import type { LoadOptions, Source } from "./options.ts"
import { locatePackage } from "./packages.ts"
import { homeOf } from "./places.ts"
import { identity, isFolder, isSwitch, parseSpec, sourcesOf } from "./sources.ts"
import { denialOf, policiesOf, type Policy, switchOff } from "./switches.ts"

export interface Outcome {
  source: Source
  name: string
  plugin?: V1Plugin | V2Plugin
  cause?: string
  files: string[]
}

interface Setting extends LoadOptions {
  api: Generation
  policies: Policy[]
  switches: Source[]
  hostSources: Source[]
}

export function nameOf({ kind, target }: Source, { directory, env = process.env }: LoadOptions): string {
  if (kind === "package") return parseSpec(target).name ?? target
  const inside = (folder: string): boolean => target.startsWith(folder + path.sep)
  if (inside(directory)) return path.relative(directory, target)
  return inside(homeOf(env)) ? `~${target.slice(homeOf(env).length)}` : target
}

async function importInTime(file: string, files: string[]): Promise<Json> {
  let timer: NodeJS.Timeout | undefined
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(
      () => reject(new Error(`importing it took over ${START_DEADLINE_MS / 1000} s`)),
      START_DEADLINE_MS,
    )
  })
  return Promise.race([importPlugin(file, files), late]).finally(() => clearTimeout(timer))
}

async function loadOne(source: Source, setting: Setting, outcome: Outcome): Promise<void> {
  const { api, inside } = setting
  const { name, files } = outcome
  const installed = source.kind === "package"
  const ids = [name, path.basename(name), path.parse(name).name]
  if (
    denialOf(
      source,
      setting.policies.filter((policy) => !policy.bridged),
    )
  )
    return
  const location = installed ? await locatePackage(source.target, setting) : source.target
  const file = entryOf(api, location, installed)
  if (api !== inside && setting.hostSources.some((other) => identity(other) === identity(source))) {
    const own = entryOf(inside, location, installed)
    if (own && apisOf(await importInTime(own, files)).includes(inside)) return
  }
  if (!file) {
    if (isFolder(location) && !source.spec) return
    throw new Error(`there is nothing to import at ${location}`)
  }
  const module = await importInTime(file, files)
  if (switchOff(source, [idOf(module) ?? name, ...(api === "v1" ? ids : [])], setting.switches)) return
  const common = { name, file, options: source.options }
  if (source.kind === "tools") {
    if (api === "v1") outcome.plugin = { ...common, factories: [async () => ({ tool: toolsOf(module, file) })] }
    return
  }
  const apis = apisOf(module)
  if (apis.length === 0) throw new Error("it exports no plugin")
  if (!apis.includes(api)) return
  const refusal = api === "v1" && inside === "v1" && v1Refusal(module, !installed)
  if (refusal) throw new Error(`OpenCode 1 refuses it: ${refusal}`)
  const definition = v2Definition(module)
  outcome.plugin =
    api === "v2" && definition ? { ...common, definition } : { ...common, factories: v1Factories(module) }
}

export async function loadSources(api: Generation, sources: Source[], options: LoadOptions): Promise<Outcome[]> {
  const { inside, specs, env = process.env } = options
  const v2Documents = specs || (api === "v1" && inside === "v1") ? [] : await readDocuments("v2", options, [])
  const switches = sourcesOf("v2", v2Documents, [])
  const policies = policiesOf(v2Documents, env)
  const hostSources = specs
    ? sources
    : inside === "v1"
      ? sourcesOf("v1", await readDocuments("v1", options, []), [])
      : switches.filter((source) => !source.spec || source.kind === "package" || isFolder(source.target))
  const setting: Setting = { ...options, api, policies, switches, hostSources }
  const plugins = sources.filter((source) => !isSwitch(source))
  const distinct = plugins.filter(
    (source) => source === plugins.findLast((other) => identity(other) === identity(source)),
  )
  return Promise.all(
    distinct.map(async (source) => {
      const outcome: Outcome = { source, name: nameOf(source, options), files: [] }
      await loadOne(source, setting, outcome).catch((error: unknown) => (outcome.cause = causeOf(error)))
      return outcome
    }),
  )
}
