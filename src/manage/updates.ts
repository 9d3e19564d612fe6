import { existsSync } from "node:fs"
import path from "node:path"
import type { Generation } from "../contract/plugins.ts"
import { causeOf } from "../contract/reporter.ts"
import { readText } from "../load/documents.ts"
import { inScratchFolder, installPackage } from "../load/install.ts"
import type { Env, Source } from "../load/options.ts"
import { addressOf, cachedPackage, isGit } from "../load/package-cache.ts"
import { packageManager } from "../load/package-manager.ts"
import { isSwitch, manifestIn, nameOf, parseSpec } from "../load/sources.ts"
import { matchesId } from "../load/switches.ts"
import { outputOf } from "../platform/programs.ts"
import { Changes } from "./changes.ts"
import { inspect } from "./inspect.ts"
import { updateMarks } from "./marks.ts"
import { sourcesCalled } from "./names.ts"
import { allSources, inScope, type Workplace } from "./scope.ts"
import { ownEntry } from "./self.ts"

export interface Update {
  name: string
  spec: string
  status: "current" | "outdated" | "pinned" | "not installed" | "failed"
  /** Versions, or for a git package commits. */
  installed?: string
  /** The newest that the spec allows. For a pinned version, the newest of all. */
  available?: string
  detail?: string
  /** The OpenCodes whose copy is old. */
  stale: Generation[]
}

const GIT_DEADLINE_MS = 60_000
const SHORT_COMMIT = 7
const GIT_HOSTS: Record<string, string> = {
  github: "github.com",
  gitlab: "gitlab.com",
  bitbucket: "bitbucket.org",
  gist: "gist.github.com",
}

const isExact = (spec: string): boolean =>
  /^[=v]?\d+\.\d+\.\d+([-+]\S+)?$/.test(addressOf(spec).replace(/^npm:.+@/, ""))
const isAddress = (spec: string): boolean => !parseSpec(spec).name || /^(file|https?):/.test(addressOf(spec))

function commitOf(folder: string): string | undefined {
  const modules = folder.slice(0, folder.lastIndexOf("node_modules"))
  const [lock, bunTag] = [path.join(modules, "node_modules/.package-lock.json"), path.join(folder, ".bun-tag")]
  const key = path.relative(modules, folder).replaceAll("\\", "/")
  const resolved = existsSync(lock)
    ? JSON.parse(readText(lock)).packages?.[key]?.resolved
    : existsSync(bunTag) && readText(bunTag)
  return /[\da-f]{7,}$/.exec(String(resolved).trim())?.[0].slice(0, SHORT_COMMIT)
}

async function newestCommit(spec: string, env: Env): Promise<string> {
  const [address = "", ref = "HEAD"] = addressOf(spec).split("#")
  if (ref.includes(":")) throw new Error(`"#${ref}" cannot be checked. Add the plugin again to update it.`)
  const [, host = "github", repository] = /^(?:(github|gitlab|bitbucket|gist):)?([^:@]+)$/.exec(address) ?? []
  const url = repository
    ? `https://${GIT_HOSTS[host]}/${repository}`
    : address.replace(/^git\+/, "").replace(/^ssh:\/\/([^/]+:\D)/, "$1")
  const options = { env: { ...env, GIT_TERMINAL_PROMPT: "0" }, timeout: GIT_DEADLINE_MS }
  const lines = (await outputOf("git", ["ls-remote", "--", url, ref, `${ref}^{}`], options)).split("\n")
  // The commit behind an annotated tag is on the line with ^{}.
  const line = [`refs/tags/${ref}^{}`, `refs/tags/${ref}`, `refs/heads/${ref}`, ref]
    .map((name) => lines.find((item) => item.endsWith(`\t${name}`)))
    .find(Boolean)
  if (!line) throw new Error(`the repository has no "${ref}"`)
  return line.slice(0, SHORT_COMMIT)
}

async function newestVersion(spec: string, env: Env): Promise<string> {
  const { name, version = "latest" } = parseSpec(addressOf(spec).startsWith("npm:") ? addressOf(spec).slice(4) : spec)
  const manager = await packageManager(env)
  const ranges = version === "latest" || isExact(spec) ? ["latest"] : ["latest", version]
  const [[latest] = [], allowed] = await inScratchFolder(env, (folder) =>
    Promise.all(ranges.map((range) => manager.versions(folder, `${name}@${range}`))),
  )
  // An install takes the "latest" tag when the range allows it, even if there is a higher version.
  const newest =
    !allowed || allowed.includes(latest ?? "")
      ? latest
      : allowed.toSorted(new Intl.Collator("en", { numeric: true }).compare).at(-1)
  if (!newest) throw new Error(`no version matches "${version}"`)
  return newest
}

function copiesOf(spec: string, env: Env): { host: Generation; version?: string }[] {
  return (["v2", "v1"] as const).flatMap((host) => {
    const folder = cachedPackage(host, spec, env)
    return folder ? { host, version: isGit(spec) ? commitOf(folder) : String(manifestIn(folder)?.version) } : []
  })
}

async function checkOne(source: Source, place: Workplace): Promise<Update> {
  const { env } = place
  const spec = source.target
  const copies = copiesOf(spec, env)
  const update = { name: nameOf(source, place), spec, installed: copies[0]?.version, stale: [] }
  if (isGit(spec) ? /#[\da-f]{7,}$/i.test(spec) : isAddress(spec)) return { ...update, status: "pinned" }
  const newest = isGit(spec) ? newestCommit(spec, env) : newestVersion(spec, env)
  if (isExact(spec)) return { ...update, status: "pinned", available: await newest.catch(() => undefined) }
  try {
    const available = await newest
    const stale = copies.filter(({ version }) => version !== available)
    const status = copies.length === 0 ? "not installed" : stale.length > 0 ? "outdated" : "current"
    return {
      ...update,
      status,
      available,
      installed: stale[0]?.version ?? update.installed,
      stale: stale.map(({ host }) => host),
    }
  } catch (error) {
    return { ...update, status: "failed", detail: causeOf(error) }
  }
}

/** Compares the named packages, or all, with their registry or repository. */
export async function checkUpdates(words: string[], place: Workplace): Promise<Update[]> {
  const named = await Promise.all(words.map((word) => sourcesCalled(word, place)))
  const sources =
    words.length > 0 ? named.flat() : (await allSources(place)).filter(({ origin }) => inScope(origin, place))
  // A name that switches a plugin back on looks like a package, but no OpenCode has installed it.
  const isId = ({ target }: Source): boolean =>
    sources.some((other) => other.target.startsWith("-") && matchesId(other.target.slice(1), target)) &&
    copiesOf(target, place.env).length === 0
  const packages = sources.filter((source) => source.kind === "package" && !isSwitch(source) && !isId(source))
  return Promise.all(
    [...new Map(packages.map((source) => [source.target, source])).values()].map((source) => checkOne(source, place)),
  )
}

async function applyUpdate(update: Update, place: Workplace): Promise<Update> {
  if (update.status !== "outdated") return update
  place.progress?.(`Installing ${update.name} ${update.available}`)
  try {
    for (const host of update.stale) await installPackage(host, update.spec, place.env)
    return {
      ...update,
      status: "current",
      installed: update.available,
      detail: `updated from ${update.installed}`,
      stale: [],
    }
  } catch (error) {
    return { ...update, status: "failed", detail: causeOf(error) }
  }
}

/** Installs the newest version wherever an old one is. Specs do not change, so pins and ranges stay. */
export async function updatePlugins(words: string[], place: Workplace): Promise<Update[]> {
  const found = await checkUpdates(words, place)
  const updates = await Promise.all(found.map((update) => applyUpdate(update, place)))
  const only = found.filter(({ status }) => status === "outdated").map(({ spec }) => parseSpec(spec).name ?? spec)
  const changes = new Changes()
  const own = only.length > 0 && (await ownEntry(changes, { ...place, scope: undefined }))
  // A new version may speak OpenCode 2's API, and a mark would keep it from OpenCode 2.
  if (own)
    updateMarks(
      own.config,
      (await inspect("v2", { ...place, only })).plugins.filter(({ api }) => api !== "v1"),
      place,
    )
  changes.write()
  return updates
}
