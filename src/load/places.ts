import { existsSync } from "node:fs"
import os from "node:os"
import path from "node:path"
import type { Generation } from "../contract/plugins.ts"
import { homeOf, upwards, type UserFolder, userFolder } from "../platform/folders.ts"
import type { Env, Place } from "./options.ts"

export { homeOf, upwards }

/** Stands for the config that the variable of this name holds. */
export const CONFIG_CONTENT = "OPENCODE_CONFIG_CONTENT"

/** A config file, which may not exist, a config folder, macOS preferences, or a URL. */
export interface Layer {
  kind: "file" | "folder" | "preferences" | "remote"
  path: string
}

/** A path from a config, which may start with `~/`. */
export const resolvePath = (base: string, name: string, env: Env = process.env): string =>
  name.startsWith("~/") ? path.join(homeOf(env), name.slice(2)) : path.resolve(base, name)

/** A path as its user would write it: from the project, or else from home. */
export function shortPath(file: string, directory: string, env: Env = process.env): string {
  if (file.startsWith(directory + path.sep)) return path.relative(directory, file)
  return file.startsWith(homeOf(env) + path.sep) ? `~${file.slice(homeOf(env).length)}` : file
}

/** OpenCode's own folder of that kind. */
export const opencodeFolder = (kind: UserFolder, env?: Env): string => path.join(userFolder(kind, env), "opencode")

export function managedFolder(env: Env): string {
  if (process.platform === "darwin") return "/Library/Application Support/opencode"
  return process.platform === "win32" ? path.join(env.ProgramData || "C:\\ProgramData", "opencode") : "/etc/opencode"
}

export const isOn = (value: string | undefined): boolean => value === "1" || value?.toLowerCase() === "true"

const file = (name: string): Layer => ({ kind: "file", path: name })
const folder = (name: string): Layer => ({ kind: "folder", path: name })
const filesIn = (name: string): Layer[] => ["opencode.json", "opencode.jsonc"].map((n) => file(path.join(name, n)))
const dotFolders = (folders: string[]): string[] =>
  folders.map((name) => path.join(name, ".opencode")).filter(existsSync)
const explicitFile = (directory: string, env: Env): Layer[] =>
  env.OPENCODE_CONFIG ? [file(path.resolve(directory, env.OPENCODE_CONFIG))] : []

/** What a device management profile sets for this user, or else for the Mac. */
function managedPreferences(): Layer[] {
  if (process.platform !== "darwin") return []
  const found = [os.userInfo().username, ""]
    .map((user) => path.join("/Library/Managed Preferences", user, "ai.opencode.managed.plist"))
    .find((name) => existsSync(name))
  return found ? [{ kind: "preferences", path: found }] : []
}

function v1Layers({ directory, worktree, env = process.env }: Place): Layer[] {
  const global = opencodeFolder("config", env)
  const project = isOn(env.OPENCODE_DISABLE_PROJECT_CONFIG) ? [] : upwards(directory, worktree)
  const extra = env.OPENCODE_CONFIG_DIR ? [path.resolve(directory, env.OPENCODE_CONFIG_DIR)] : []
  // Files go from the outermost in, but .opencode folders from the innermost out.
  const folders = new Set([global, ...dotFolders([...project, homeOf(env)]), ...extra])
  return [
    file(path.join(global, "config.json")),
    ...filesIn(global),
    ...explicitFile(directory, env),
    ...project.toReversed().flatMap(filesIn),
    ...[...folders].flatMap((name) => [...(name !== global || name === extra[0] ? filesIn(name) : []), folder(name)]),
    file(CONFIG_CONTENT),
    ...filesIn(managedFolder(env)),
  ]
}

function v2Layers({ directory, env = process.env }: Place): Layer[] {
  const global = path.resolve(directory, env.OPENCODE_CONFIG_DIR || opencodeFolder("config", env))
  const noProject =
    directory === global || isOn(env.OPENCODE_CONFIG_PROJECT_DISABLE ?? env.OPENCODE_DISABLE_PROJECT_CONFIG)
  // OpenCode 2 does not stop at the worktree.
  const project = noProject ? [] : upwards(directory).toReversed()
  const notGlobal = (name: string): boolean => name !== global
  const whole = (name: string): Layer[] => [...filesIn(name), folder(name)]
  return [
    ...whole(global),
    ...explicitFile(directory, env),
    ...project.filter(notGlobal).flatMap(filesIn),
    ...dotFolders(project).filter(notGlobal).flatMap(whole),
    file(CONFIG_CONTENT),
    ...whole(managedFolder(env)),
    ...managedPreferences(),
  ]
}

/** Everywhere that OpenCode looks for config, in its order: later layers win. */
export const layersOf = (host: Generation, place: Place): Layer[] => (host === "v1" ? v1Layers : v2Layers)(place)
