import { isPlugspan } from "../load/sources.ts"
import type { Changes } from "./changes.ts"
import { removeMarks, resourceOf } from "./marks.ts"
import { sourcesCalled } from "./names.ts"
import { parkedCalled, unpark } from "./parked.ts"
import { allConfigs, configOf, type Workplace } from "./scope.ts"

/** Takes a plugin out of the config. Its package stays in the cache, which other projects share. */
export async function removePlugin(changes: Changes, word: string, place: Workplace): Promise<void> {
  const configs = allConfigs(changes, place)
  const parked = parkedCalled(word, configs, place)
  if (parked.length > 0) return parked.forEach(({ config, name }) => unpark(config, name))

  const sources = await sourcesCalled(word, place)
  const listed = sources.filter(({ key }) => key)
  const [file] = sources.filter(({ key }) => !key)
  if (file)
    throw new Error(`${file.target} loads because of where it is. Delete it, or run "plugspan disable ${word}".`)
  for (const source of listed.toSorted((a, b) => (b.index ?? 0) - (a.index ?? 0)))
    configOf(changes, source).remove([source.key ?? "", source.index ?? 0])
  // Without plugspan, its policies would hide that plugins no longer run.
  for (const config of configs)
    removeMarks(config, (resource) =>
      listed.some((source) => isPlugspan(source) || resource === resourceOf(source, config, place)),
    )
}
