// Who runs an imported module: the host itself, the bridge, or neither.
import { existsSync } from "node:fs"
import type { Generation } from "../contract/plugins.ts"
import type { Imported } from "../platform/import.ts"
import { apisOf, v1Refusal, whyNoPlugin } from "./exports.ts"
import type { Setting } from "./load-source.ts"
import type { Source } from "./options.ts"
import { identity, isFolder } from "./sources.ts"
import { denialOf } from "./switches.ts"

const SUPPLIED_BY: Record<Generation, string[]> = {
  v1: ["@opencode-ai/plugin", "@opencode-ai/sdk", "zod", "effect"],
  v2: ["@opencode/plugin", "effect"],
}

/** A folder in plugins/ may only hold helpers, so that it is no plugin is not a fault. */
export const isUnlistedFolder = ({ spec, target }: Source): boolean => !spec && isFolder(target)

function whyUnlisted(host: Generation, source: Source, { found, specs }: Setting): string | undefined {
  const entries = found.seenBy[host].filter((other) => identity(other) === identity(source))
  if (entries.length === 0) return `OpenCode ${host[1]} does not look there. List it under "plugin".`
  const isListedFile = ({ kind, spec, target }: Source): unknown =>
    kind === "path" && spec && existsSync(target) && !isFolder(target)
  if (host === "v1" || specs || !entries.every(isListedFile)) return undefined
  return "OpenCode 2 skips a listed file. List a folder with it as the index, or move it to plugins/."
}

/** Why the host would not even import a source. */
export function whyUnseen(source: Source, setting: Setting): string | undefined {
  const mark = setting.inside === "v2" && denialOf(source, setting.policies)
  if (mark)
    return `a policy in ${mark.origin} leaves it to plugspan, but it is now written for OpenCode 2. Run "plugspan setup" again.`
  return whyUnlisted(setting.inside, source, setting)
}

function whyNotImported(host: Generation, { supplied }: Imported): string | undefined {
  const lacking = supplied.find((name) => !SUPPLIED_BY[host].includes(name))
  return lacking && `it imports ${lacking}, which is not installed and which OpenCode ${host[1]} does not supply`
}

export const runsNatively = (host: Generation, imported: Imported): boolean =>
  apisOf(imported.module).includes(host) && !whyNotImported(host, imported)

/** Whether a host that stands in for this API's own OpenCode runs the module. It throws where that OpenCode fails. */
function runsOnOwnHost(source: Source, imported: Imported, setting: Setting): boolean {
  const { api } = setting
  const apis = apisOf(imported.module)
  const fault = whyUnseen(source, setting) ?? whyNotImported(api, imported)
  // A dual plugin that the host cannot load is left to the bridge.
  if (!apis.includes(api) || (fault && apis.length > 1)) return false
  if (fault) throw new Error(fault)
  const refusal = api === "v1" && v1Refusal(imported.module, source.kind === "path")
  if (refusal) throw new Error(`OpenCode 1 refuses it: ${refusal}`)
  return true
}

/** Whether the bridge runs a module that the host does not. It throws if that leaves a plugin with nobody to run it. */
function runsBridged(source: Source, { module }: Imported, setting: Setting): boolean {
  const apis = apisOf(module)
  const [only] = apis.length === 1 ? apis : []
  const fault =
    only === setting.inside ? whyUnseen(source, setting) : only === "v2" && whyUnlisted("v2", source, setting)
  if (fault && !isUnlistedFolder(source)) throw new Error(fault)
  return apis.includes(setting.api)
}

/** Whether a module is among the plugins of the API asked for. It throws the reason when that is a fault. */
export function isToRun(source: Source, imported: Imported, setting: Setting): boolean {
  const { api, inside } = setting
  if (apisOf(imported.module).length > 0)
    return (api === inside ? runsOnOwnHost : runsBridged)(source, imported, setting)
  // OpenCode 1 bears a file that is only there for what importing it does.
  if ((api !== inside && isUnlistedFolder(source)) || (inside === "v1" && Object.keys(imported.module).length === 0))
    return false
  throw new Error(whyNoPlugin(imported.module))
}
