import path from "node:path"
import { closestName } from "../contract/spelling.ts"
import type { Source } from "../load/options.ts"
import { identity, isPlugspan, isSwitch, nameOf, toSource } from "../load/sources.ts"
import { inspect } from "./inspect.ts"
import { allSources, inScope, type Workplace } from "./scope.ts"

/** Whether a word on the command line means this source: its spec with any version, its path, or its file's name. */
export function isCalled(word: string, source: Source, place: Workplace): boolean {
  if (word === "plugspan") return isPlugspan(source)
  const { name, base } = path.parse(source.target)
  const names = [source.spec, nameOf(source, place), ...(source.kind === "package" ? [] : [name, base])]
  const asTyped = [identity(toSource(word, undefined, place.directory, "")), path.resolve(place.directory, word)]
  return names.includes(word) || asTyped.includes(identity(source))
}

/** The entries and files of the one plugin that a word means. Plugins are imported only if it may be an id. */
export async function sourcesCalled(word: string, place: Workplace): Promise<Source[]> {
  const all = (await allSources(place)).filter((source) => !isSwitch(source) && inScope(source.origin, place))
  let found = all.filter((source) => isCalled(word, source, place))
  if (found.length === 0) {
    const { plugins } = await inspect("v2", { ...place, install: false })
    const meant = plugins.filter(({ id }) => id === word).map(({ source }) => identity(source))
    found = all.filter((source) => meant.includes(identity(source)))
  }
  const names = [...new Set(found.map((source) => nameOf(source, place)))]
  if (names.length > 1 && word !== "plugspan") {
    const exact = found.filter((source) => nameOf(source, place) === word)
    if (exact.length > 0) return exact
    throw new Error(`"${word}" could be ${names.join(" or ")}. Give one of those.`)
  }
  if (found.length > 0) return found
  const near = closestName(
    word,
    all.map((source) => nameOf(source, place)),
  )
  const where = place.scope ? ` in the ${place.scope} config` : ""
  throw new Error(
    `there is no plugin "${word}"${where}. ${near ? `Did you mean "${near}"?` : '"plugspan list" shows them.'}`,
  )
}
