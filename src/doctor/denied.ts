import { readDocuments } from "../load/documents.ts"
import { identity, isPlugspan, isSwitch, nameOf } from "../load/sources.ts"
import { denialOf, policiesOf } from "../load/switches.ts"
import type { PluginReport } from "../manage/inspect.ts"
import { allSources, type Workplace } from "../manage/scope.ts"

/**
 * Sorts out the plugins that a policy denies. OpenCode 1 ignores policies, so the loader would import them for it.
 * `only` holds the identities of the others, or nothing if none is denied.
 */
export async function splitDenied(place: Workplace): Promise<{ denied: PluginReport[]; only?: string[] }> {
  const policies = policiesOf(await readDocuments("v2", place, []), place.env).filter(({ bridged }) => !bridged)
  const sources = (await allSources(place)).filter((source) => !isSwitch(source))
  const denied = new Map<string, PluginReport>()
  for (const source of sources.filter((each) => !isPlugspan(each))) {
    const policy = denialOf(source, policies)
    if (policy)
      denied.set(identity(source), {
        name: nameOf(source, place),
        source,
        state: "off",
        detail: `a policy in ${policy.origin} denies it`,
      })
  }
  if (denied.size === 0) return { denied: [] }
  return { denied: [...denied.values()], only: sources.map(identity).filter((key) => !denied.has(key)) }
}
