import { realpathSync } from "node:fs"
import path from "node:path"
import type { Generation } from "../contract/plugins.ts"
import { causeOf } from "../contract/reporter.ts"
import type { Discovery } from "./discover.ts"
import { loadSource, type Outcome, type Setting } from "./load-source.ts"
import type { LoadOptions, Source } from "./options.ts"
import { installDependencies } from "./packages.ts"
import { identity, isPlugspan, isSwitch, nameOf, parseSpec } from "./sources.ts"
import { idsOf, policiesOf } from "./switches.ts"

/** The last of the entries for one plugin wins. OpenCode 1 also runs it there, and OpenCode 2 at the first. */
function withoutRepeats(api: Generation, sources: Source[]): Source[] {
  const distinct = new Map<string, Source>()
  for (const source of sources) {
    const key = api === "v1" ? identity(source) : source.target
    if (api === "v1") distinct.delete(key)
    distinct.set(key, source)
  }
  return [...distinct.values()]
}

/** Two entries can still lead to one plugin: through a link, by a file and by its folder, or by its id. */
function dropTwins(api: Generation, outcomes: Outcome[]): void {
  const seen = new Map<string, Outcome>()
  for (const outcome of api === "v1" ? outcomes.toReversed() : outcomes) {
    if (!outcome.plugin || outcome.source.kind === "tools") continue
    const key = api === "v1" ? realpathSync(outcome.plugin.file) : (outcome.id ?? "")
    const twin = seen.get(key) ?? seen.set(key, outcome).get(key)
    if (twin === outcome) continue
    outcome.plugin = undefined
    if (api === "v2") outcome.cause = `${twin?.name} already has the id "${key}"`
    else outcome.off = `it is the same file as ${twin?.name}`
  }
}

async function installFor(sources: Source[], { found, ...options }: Setting): Promise<Outcome[]> {
  const folders = found.documents.v1.filter(({ kind }) => kind === "folder").map((folder) => folder.path)
  const used = folders.filter((folder) => sources.some(({ target }) => target.startsWith(folder + path.sep)))
  const failures = used.map((origin) =>
    installDependencies(origin, options).then(
      () => [],
      (error: unknown) => {
        const source: Source = { kind: "path", target: path.join(origin, "package.json"), origin }
        return {
          source,
          name: nameOf(source, options),
          cause: `its dependencies could not be installed: ${causeOf(error)}`,
          watched: [],
        }
      },
    ),
  )
  return (await Promise.all(failures)).flat()
}

/** What becomes of each source. They are installed and imported side by side, and one that fails stops no other. */
export async function loadSources(api: Generation, found: Discovery, options: LoadOptions): Promise<Outcome[]> {
  const setting: Setting = {
    ...options,
    api,
    found,
    policies: policiesOf(found.documents.v2, options.env ?? process.env),
  }
  const sources = withoutRepeats(
    api,
    found.sources.filter((source) => !isSwitch(source) && !isPlugspan(source)),
  )
  const failures = api === "v1" && options.install !== false ? await installFor(sources, setting) : []
  const bareNamesMaySwitch = api === "v2" || found.seenBy.v2.some(isSwitch)

  const pending: Promise<Outcome | undefined>[] = []
  for (const source of sources) {
    // A bare name that is the id of an earlier plugin switches that on, and must not be installed as a package.
    const isBareName = source.kind === "package" && parseSpec(source.target).name === source.target
    const earlier = Promise.all(isBareName && (bareNamesMaySwitch || source.key === "plugins") ? pending : [])
    const isId = (other?: Outcome): boolean => other !== undefined && idsOf(other, api).includes(source.target)
    pending.push(earlier.then((others) => (others.some(isId) ? undefined : loadSource(source, setting))))
  }
  const outcomes = (await Promise.all(pending)).filter((outcome) => outcome !== undefined)
  dropTwins(api, outcomes)
  return [...failures, ...outcomes]
}
