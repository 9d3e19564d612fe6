import { OTHER } from "../contract/names.ts"
import type { Generation } from "../contract/plugins.ts"
import { discover, type Discovery } from "../load/discover.ts"
import type { Outcome } from "../load/load-source.ts"
import { loadSources } from "../load/loader.ts"
import type { Source } from "../load/options.ts"
import { cachedPackage } from "../load/package-cache.ts"
import { identity, isFolder, isPlugspan, manifestIn } from "../load/sources.ts"
import { denialOf, policiesOf, switchOff } from "../load/switches.ts"
import { answerParent } from "../platform/child.ts"
import type { Inspection, InspectRequest, PluginReport } from "./inspect.ts"

const HEARTBEAT_MS = 5000

function versionAt(location: string | undefined): string | undefined {
  try {
    const version = location && isFolder(location) && manifestIn(location)?.version
    return typeof version === "string" ? version : undefined
  } catch {
    return undefined
  }
}

function reportSelf(
  { seenBy, documents }: Discovery,
  { inside, env = process.env }: InspectRequest,
): PluginReport | undefined {
  const source = seenBy[inside].findLast(isPlugspan)
  if (!source) return undefined
  const isOff =
    inside === "v2" &&
    (denialOf(source, policiesOf(documents.v2, env)) ?? switchOff(source, ["plugspan"], seenBy.v2, true))
  const version = versionAt(source.kind === "package" ? cachedPackage(inside, source.target, env) : source.target)
  const state = isOff
    ? ({ state: "off", detail: `${isOff.origin} switches it off` } as const)
    : ({ state: "native" } as const)
  return { name: "plugspan", id: "plugspan", source, version, api: "dual", ...state }
}

/** Joins what the host itself and the bridge make of one source. */
function report(native: Outcome | undefined, bridged: Outcome | undefined, hasPlugspan: boolean): PluginReport[] {
  const outcomes = [native, bridged].filter((outcome) => outcome !== undefined)
  const telling =
    outcomes.find(({ plugin }) => plugin) ?? outcomes.find(({ off }) => off) ?? outcomes.find(({ cause }) => cause)
  if (!telling) return []
  const { name, source, location, plugin, off, cause } = telling
  const { id, apis = source.kind === "tools" ? ["v1" as const] : [] } =
    outcomes.find((outcome) => outcome.apis) ?? telling
  const known = {
    name,
    source,
    id,
    version: versionAt(location),
    api: apis.length > 1 ? ("dual" as const) : apis[0],
    file: plugin?.file,
  }
  if (!plugin) return [{ ...known, state: off ? "off" : "failed", detail: off ?? cause }]
  if (telling === native || hasPlugspan) return [{ ...known, state: telling === native ? "native" : "bridged" }]
  return [{ ...known, state: "failed", needsPlugspan: true, detail: 'it needs plugspan here. Run "plugspan setup".' }]
}

async function inspectHere(request: InspectRequest): Promise<Inspection> {
  const wanted = (source: Source): boolean => request.only?.includes(identity(source)) ?? true
  const load = async (api: Generation): Promise<{ found: Discovery; outcomes: Map<string, Outcome> }> => {
    const found = await discover(api, request)
    const outcomes = await loadSources(api, { ...found, sources: found.sources.filter(wanted) }, request)
    return { found, outcomes: new Map(outcomes.map((outcome) => [identity(outcome.source), outcome])) }
  }
  const [native, bridged] = await Promise.all([load(request.inside), load(OTHER[request.inside])])
  const self = reportSelf(native.found, request)
  const hasPlugspan = self?.state === "native" || request.specs !== undefined
  const keys = new Set([...native.outcomes.keys(), ...bridged.outcomes.keys()])
  const plugins = [...keys].flatMap((key) => report(native.outcomes.get(key), bridged.outcomes.get(key), hasPlugspan))
  return { plugins: self && wanted(self.source) ? [self, ...plugins] : plugins, problems: native.found.problems }
}

answerParent((request: InspectRequest, progress) => {
  // Installs and imports have deadlines of their own, so the parent's is only for a plugin that freezes the process.
  setInterval(() => progress(""), HEARTBEAT_MS)
  return inspectHere({ ...request, progress })
})
