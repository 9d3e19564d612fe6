import { existsSync } from "node:fs"
import type { Generation, V1Plugin, V2Plugin } from "../contract/plugins.ts"
import { causeOf } from "../contract/reporter.ts"
import { ignoreStrayStart } from "../contract/stray-start.ts"
import { type Imported, importPlugin } from "../platform/import.ts"
import type { Discovery } from "./discover.ts"
import { entryOf } from "./entry.ts"
import { apisOf, idOf, toolsFactory, v1Factories, v1Refusal, v2Definition, whyNoPlugin } from "./exports.ts"
import type { LoadOptions, Source } from "./options.ts"
import { fetchPackage, locatePackage } from "./packages.ts"
import { identity, isFolder, manifestIn, nameOf } from "./sources.ts"
import { denialOf, idsOf, type Policy, switchOff } from "./switches.ts"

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
const SUPPLIED_BY: Record<Generation, string[]> = {
  v1: ["@opencode-ai/plugin", "@opencode-ai/sdk", "zod", "effect"],
  v2: ["@opencode/plugin", "effect"],
}

/** Why an OpenCode would not even import a source. */
function whyUnseen(host: Generation, source: Source, { found, specs, policies }: Setting): string | undefined {
  if (specs) return undefined
  const entries = found.seenBy[host].filter((other) => identity(other) === identity(source))
  if (host === "v1") return entries.length > 0 ? undefined : `OpenCode 1 does not look there. List it under "plugin".`
  if (entries.length === 0) return `OpenCode 2 does not look there. List its folder under "plugin".`
  if (entries.every(({ kind, spec, target }) => kind === "path" && spec && existsSync(target) && !isFolder(target)))
    return "OpenCode 2 skips a listed file. List a folder with it as the index, or move it to plugins/."
  const rule = denialOf(source, policies)
  return (
    rule &&
    `a policy in ${rule.origin} leaves it to plugspan, but it is now written for OpenCode 2. Run "plugspan setup" again.`
  )
}

function whyNotImported(host: Generation, { supplied }: Imported): string | undefined {
  const lacking = supplied.find((name) => !SUPPLIED_BY[host].includes(name))
  return lacking && `it imports ${lacking}, which is not installed and which OpenCode ${host[1]} does not supply`
}

async function examine(outcome: Outcome, setting: Setting): Promise<unknown> {
  const { source, name, watched } = outcome
  const { api, inside, found } = setting
  const isPackage = source.kind === "package"
  const bridging = api !== inside
  const isOff = (idIsKnown: boolean): boolean => {
    const entry = switchOff(source, idsOf(outcome, api), found.seenBy.v2, idIsKnown)
    if (entry) outcome.off = `"${entry.target}" in ${entry.origin} switches it off`
    return entry !== undefined
  }
  const denial = denialOf(
    source,
    setting.policies.filter((policy) => !policy.bridged),
  )
  if (denial) return (outcome.off = `a policy in ${denial.origin} denies it`)
  if (isOff(false)) return
  if (api === "v1" && isPackage && BUILT_INTO_V1.includes(name))
    throw new Error("OpenCode has this built in and skips it. Remove it.")

  const unseen = whyUnseen(inside, source, setting)
  const location = (outcome.location = isPackage ? await locatePackage(source.target, !unseen, setting) : source.target)
  if (isPackage && manifestIn(location)?.name === "plugspan") return
  if (!isPackage && !existsSync(location)) watched.push(location)
  const read = async (file: string): Promise<Imported> => {
    const imported = await importPlugin(file, { watched, fetchPackage: (missing) => fetchPackage(missing, setting) })
    if (source.kind !== "tools") Object.assign(outcome, { id: idOf(imported.module), apis: apisOf(imported.module) })
    const definition = bridging && inside === "v1" && v2Definition(imported.module)
    if (definition) ignoreStrayStart(definition)
    return imported
  }

  // Each OpenCode may import another module of one package.
  const hostFile = entryOf(inside, location, isPackage)
  const file = entryOf(api, location, isPackage) ?? (bridging ? hostFile : undefined)
  if (bridging && !unseen && hostFile && source.kind !== "tools") {
    const native = await read(hostFile)
    if (outcome.apis?.includes(inside) && !whyNotImported(inside, native)) return
  }
  const isStrayFolder = !source.spec && isFolder(location)
  if (!file) {
    if (isStrayFolder || (isFolder(location) && entryOf(api === "v1" ? "v2" : "v1", location, isPackage))) return
    throw new Error(isFolder(location) ? `${location} has no server entry point` : `${location} does not exist`)
  }

  const imported = await read(file)
  const { module } = imported
  if (isOff(true)) return
  const common = { name, file, options: source.options }
  if (source.kind === "tools")
    return (outcome.plugin = api === "v1" ? { ...common, factories: [toolsFactory(module, file)] } : undefined)

  const apis = outcome.apis ?? []
  // OpenCode 1 bears a file that is only there for what importing it does.
  const isHarmless = (isStrayFolder && bridging) || (inside === "v1" && Object.keys(module).length === 0)
  if (apis.length === 0 && !isHarmless) throw new Error(whyNoPlugin(module))
  const hostFault = unseen ?? whyNotImported(inside, imported)
  if (!apis.includes(api)) {
    if (bridging && apis.length > 0 && unseen && !isStrayFolder) throw new Error(unseen)
    return
  }
  if (!bridging) {
    // The bridge runs the other half.
    if (hostFault && apis.length > 1) return
    const refusal = api === "v1" && v1Refusal(module, !isPackage)
    if (hostFault || refusal) throw new Error(hostFault ?? `OpenCode 1 refuses it: ${refusal}`)
  }
  const definition = api === "v2" && v2Definition(module)
  outcome.plugin = definition ? { ...common, definition } : { ...common, factories: v1Factories(module) }
}

/** Installs and imports one source, and decides who runs it. It never rejects. */
export async function loadSource(source: Source, setting: Setting): Promise<Outcome> {
  const outcome: Outcome = { source, name: nameOf(source, setting), watched: [] }
  await examine(outcome, setting).catch((error: unknown) => (outcome.cause = causeOf(error)))
  return outcome
}
