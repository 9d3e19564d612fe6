import { existsSync } from "node:fs"
import path from "node:path"
import type { Generation, V1Plugin, V2Plugin } from "../contract/plugins.ts"
import type { Problem } from "../contract/reporter.ts"
import { readConfig } from "../load/config.ts"
import { apisOf, idOf, v1Factories, v2Definition } from "../load/exports.ts"
import { type LoadOptions, loadV1, loadV2 } from "../load/index.ts"
import { upwards } from "../load/places.ts"
import type { Config } from "./agents.ts"
import type { PluginStatus } from "./driver.ts"
import type { Setting } from "./world.ts"

type Options = Record<string, unknown>

export interface Wanted extends Pick<Setting, "as" | "directory" | "env">, Pick<LoadOptions, "progress"> {
  /** Paths, package specs, or imported modules, factories and definitions. They start first. */
  plugins: readonly (readonly [string | object, Options?])[]
  /** Whether to read the config, and load the plugins that OpenCode would find. */
  discover: boolean
  /** plugspan's options, in place of those in the config. With `false`, nothing is bridged. */
  plugspan?: Options | false
}

/** Plugins that are imported but not started, and what else a host starts from. */
export interface Gathered {
  v1: V1Plugin[]
  v2: V2Plugin[]
  problems: Problem[]
  /** The names of the plugins that were asked for rather than found. */
  given: string[]
  /** What to watch for edits. */
  files: string[]
  config: Config
  /** A config file that could not be read, and whose rules are therefore missing. */
  brokenConfig?: Problem
  /** Undefined if nothing names plugspan. */
  plugspan?: Options
  worktree: string
}

/** Outside a repository, OpenCode 1 takes the disk's root for the worktree, and OpenCode 2 the directory. */
function worktreeOf({ as, directory }: Wanted): string {
  const folders = upwards(directory)
  return (
    folders.find((folder) => existsSync(path.join(folder, ".git"))) ??
    (as === "v1" ? (folders.at(-1) as string) : directory)
  )
}

function addImported(value: object, options: Options | undefined, { as }: Wanted, gathered: Gathered): void {
  const isModule = typeof value === "object" && !("id" in value || "server" in value)
  const module = (isModule ? value : { default: value }) as Options
  const apis = apisOf(module)
  const name = idOf(module) ?? (v1Factories(module)[0]?.name || "an imported plugin")
  const common = { name, file: path.resolve(name), options }
  const definition = v2Definition(module)
  if (apis.length === 0) gathered.problems.push({ subject: name, cause: "it exports no plugin" })
  else if (definition && (as === "v2" || !apis.includes("v1"))) gathered.v2.push({ ...common, definition })
  else gathered.v1.push({ ...common, factories: v1Factories(module) })
}

async function addLoaded(options: LoadOptions, wanted: Wanted, gathered: Gathered): Promise<void> {
  const [v1, v2] = await Promise.all([loadV1(options), loadV2(options)])
  const isNew =
    <Plugin extends V1Plugin | V2Plugin>(known: Plugin[]) =>
    (plugin: Plugin) =>
      !known.some(({ file }) => file === plugin.file)
  gathered.v1.push(...v1.plugins.filter(isNew(gathered.v1)))
  gathered.v2.push(...v2.plugins.filter(isNew(gathered.v2)))
  gathered.files.push(...v1.files, ...v2.files)
  gathered.problems.push(...v1.problems, ...v2.problems)
  gathered.plugspan = wanted.plugspan || (wanted.as === "v2" && v2.self) || v1.self || gathered.plugspan
}

/** Imports plugins of both generations. */
export async function gather(wanted: Wanted): Promise<Gathered> {
  const { as, directory, env, progress } = wanted
  const place = { directory, worktree: worktreeOf(wanted), env }
  const gathered: Gathered = {
    v1: [],
    v2: [],
    problems: [],
    given: [],
    files: [],
    config: {},
    plugspan: wanted.plugspan || undefined,
    worktree: place.worktree,
  }
  for (const [source, options] of wanted.plugins) {
    if (typeof source !== "string") addImported(source, options, wanted, gathered)
    else
      await addLoaded(
        { ...place, inside: as, progress, specs: [options ? [source, options] : source] },
        wanted,
        gathered,
      )
  }
  gathered.given = statusesOf(as, gathered, () => undefined).map(({ name }) => name)
  if (wanted.discover) {
    await addLoaded({ ...place, inside: as, progress }, wanted, gathered)
    const { config, problems } = await readConfig(place)
    gathered.config = config
    gathered.brokenConfig = problems.find(({ subject }) => gathered.problems.some((other) => other.subject === subject))
  }
  if (wanted.plugspan === false) {
    const cause = `OpenCode ${as.slice(1)} does not run a plugin of the other generation without plugspan`
    gathered.problems.push(
      ...gathered[as === "v1" ? "v2" : "v1"].splice(0).map(({ name }) => ({ subject: name, cause })),
    )
  }
  gathered.problems = [...new Map(gathered.problems.map((problem) => [problem.subject, problem])).values()]
  return gathered
}

/** `faultOf` says why an imported plugin did not start, if it did not. */
export function statusesOf(
  as: Generation,
  gathered: Gathered,
  faultOf: (plugin: V1Plugin | V2Plugin) => string | undefined,
): PluginStatus[] {
  const imported = (["v1", "v2"] as const).flatMap((api) =>
    gathered[api].map((plugin): PluginStatus => {
      const cause = faultOf(plugin)
      return {
        name: plugin.name,
        api,
        ...(cause ? { status: "failed", cause } : { status: api === as ? "native" : "bridged" }),
      }
    }),
  )
  return [
    ...imported,
    ...gathered.problems.map(({ subject: name, cause }): PluginStatus => ({ name, status: "failed", cause })),
  ]
}
