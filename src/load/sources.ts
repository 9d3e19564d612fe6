import { existsSync, readdirSync, statSync } from "node:fs"
import path from "node:path"
import { fileURLToPath } from "node:url"
import { isRecord } from "../contract/record.ts"
import type { Generation } from "../contract/plugins.ts"
import { causeOf, type Problem } from "../contract/reporter.ts"
import { type Document, type Json, readText } from "./documents.ts"
import type { Place, PluginOptions, Source } from "./options.ts"
import { shortPath } from "./places.ts"

export const PLUGIN_FOLDERS = ["plugin", "plugins"]
export const TOOL_FOLDERS = ["tool", "tools"]

/** `name`, `name@1.2` and `@scope/name@tag` have a name. A bare URL or `user/repo` has none until it is installed. */
export function parseSpec(spec: string): { name?: string; version?: string } {
  const [, name, version] = /^((?:@[\w.~-]+\/)?[\w.~-]+)(?:@(.*))?$/.exec(spec) ?? []
  return !name || /^git@[^:]+\.[^:]+:/.test(spec) || (!version && /\.(tgz|tar(\.gz)?)$/.test(name))
    ? {}
    : { name, version: version || undefined }
}

/** What makes two entries the same plugin. */
export const identity = ({ kind, target }: Source): string => (kind === "package" && parseSpec(target).name) || target

/** A git URL can hold a token. */
export const withoutCredentials = (text: string): string => text.replace(/(https?:\/\/)[^/\s@]+@/g, "$1")

/** The package name, or the path as its user would write it. */
export function nameOf({ kind, target }: Source, { directory, env = process.env }: Place): string {
  if (kind === "package") return parseSpec(target).name ?? withoutCredentials(target)
  const installed = /.*[\\/]node_modules[\\/](.+)/.exec(target)?.[1]
  const short = installed ?? shortPath(target, directory, env)
  return (path.isAbsolute(short) && packageNameAt(target)) || short
}

export const isFolder = (name: string): boolean => existsSync(name) && statSync(name).isDirectory()

export function manifestIn(folder: string): Json | undefined {
  const file = path.join(folder, "package.json")
  if (!existsSync(file)) return undefined
  try {
    return JSON.parse(readText(file))
  } catch (error) {
    throw new Error(`${file}: ${causeOf(error)}`)
  }
}

/** A broken package.json is reported when its entry point is looked for. */
export function packageNameAt(folder: string): string | undefined {
  try {
    const name = manifestIn(folder)?.name
    return typeof name === "string" && name ? name : undefined
  } catch {
    return undefined
  }
}

export function toSource(spec: string, options: PluginOptions | undefined, base: string, origin: string): Source {
  const local = spec.startsWith("file://")
    ? fileURLToPath(spec)
    : (spec.startsWith(".") || path.isAbsolute(spec)) && spec
  return { kind: local ? "path" : "package", target: local ? path.resolve(base, local) : spec, options, origin, spec }
}

/** The spec and options of a list entry in any of its three forms. */
export function readEntry(entry: unknown): { spec: string; options?: PluginOptions } {
  const [spec, options] = Array.isArray(entry) ? entry : isRecord(entry) ? [entry.package, entry.options] : [entry]
  if (typeof spec === "string" && spec && (options === undefined || isRecord(options))) return { spec, options }
  throw new Error("it must be a name or a path, alone or with an object of options")
}

function listed({ data, base, path: origin }: Document, key: string, problems: Problem[]): Source[] {
  const list = data?.[key] ?? []
  if (!Array.isArray(list)) problems.push({ subject: origin, cause: `"${key}" must be a list` })
  return (Array.isArray(list) ? list : []).flatMap((entry, index) => {
    try {
      const { spec, options } = readEntry(entry)
      return { ...toSource(spec, options, base, origin), key, index }
    } catch (error) {
      problems.push({ subject: origin, cause: `entry ${index + 1} of "${key}" was skipped: ${causeOf(error)}` })
      return []
    }
  })
}

function inFolders(origin: string, names: string[], kind: Source["kind"], withFolders = false): Source[] {
  return names
    .map((name) => path.join(origin, name))
    .filter(isFolder)
    .flatMap((folder) => readdirSync(folder).map((name) => path.join(folder, name)))
    .filter((target) => (isFolder(target) ? withFolders : /\.[jt]s$/.test(target) && existsSync(target)))
    .sort()
    .map((target) => ({ kind, target, origin }))
}

/** `-id`, `*` and the like switch plugins on or off and name no package. */
export const isSwitch = ({ kind, target }: Source): boolean =>
  kind === "package" && /^-|^opencode\.|^\*$|\.\*$/.test(target)

/**
 * Every entry and file that this OpenCode comes across, in its order, with repeats and switches.
 * OpenCode 1 goes layer by layer; OpenCode 2 takes all folders before all lists.
 */
export function sourcesOf(host: Generation, documents: Document[], problems: Problem[]): Source[] {
  const folders = documents.filter(({ kind }) => kind === "folder").map((folder) => folder.path)
  if (host === "v2")
    return [
      ...folders.flatMap((folder) => inFolders(folder, PLUGIN_FOLDERS, "path", true)),
      ...documents.flatMap((document) => ["plugin", "plugins"].flatMap((key) => listed(document, key, problems))),
    ]
  // OpenCode 1 merges its three global files first, and a merge replaces lists.
  const replaced = documents
    .slice(0, 3)
    .filter(({ data }) => data?.plugin !== undefined)
    .slice(0, -1)
  return [
    ...folders.flatMap((folder) => inFolders(folder, TOOL_FOLDERS, "tools")),
    ...documents.flatMap((document) => {
      if (document.kind === "folder") return inFolders(document.path, PLUGIN_FOLDERS, "path")
      return replaced.includes(document) ? [] : listed(document, "plugin", problems)
    }),
  ]
}

/** Whether an entry names plugspan, as far as that shows without installing it. */
export function isPlugspan({ kind, target }: Source): boolean {
  if (kind === "package")
    return /^plugspan(@|$)|\/plugspan(\.git|-\d[^/]*\.tgz)?(#.*)?$/.test(target) && target[0] !== "@"
  return packageNameAt(isFolder(target) ? target : path.dirname(target)) === "plugspan"
}
