import fs from "node:fs"
import path from "node:path"
import { upwards } from "../load/places.ts"
import { isFolder } from "../load/sources.ts"
import { statOf } from "../platform/stat.ts"

export const SOURCE_FILE = /(?<!\.d)\.[cm]?[jt]sx?$/
export const CONFIG_FILE = /^opencode\.jsonc?$/
const TEST_FILE = /\.(test|spec)\.\w+$/
const SKIPPED_FOLDER = /^(node_modules|tests?|__tests__|fixtures|coverage|\.(?!opencode$|config$).*)$/
/** The copy of plugspan that `plugspan new --from` puts into a package. */
export const BUNDLED_BRIDGE = /[\\/]dual[\\/]plugspan([\\/]|$)/
export const OUTPUT_FOLDER = /^(dist|build|out)$/

export function isFile(file: string): boolean {
  return statOf(file)?.isFile() ?? false
}

/** Whether OpenCode looks into this folder for `plugins/` and `tools/`. */
export function isConfigFolder(folder: string): boolean {
  if (/[\\/](\.opencode|\.config[\\/]opencode)$/.test(folder)) return true
  const custom = process.env.OPENCODE_CONFIG_DIR
  return !!custom && folder === path.resolve(custom)
}

/** `path.dirname` for a resolved path. Node's own is slow enough to show when it is called for each file. */
export function folderOf(file: string): string {
  const end = file.lastIndexOf(path.sep)
  return end > 2 ? file.slice(0, end) : path.dirname(file)
}

/** The folder of OpenCode's that the path lies directly in, if any. */
export function scannedAs(file: string): "plugins" | "tools" | undefined {
  const folder = folderOf(file)
  const kind = /[\\/]plugins?$/.test(folder) ? "plugins" : /[\\/]tools?$/.test(folder) ? "tools" : undefined
  return kind && isConfigFolder(folderOf(folder)) ? kind : undefined
}

function collect(folder: string, found: Set<string>, visited: Set<string>): void {
  const entries = fs.readdirSync(folder, { withFileTypes: true })
  const hasSource = entries.some(({ name }) => name === "src")
  const prefix = path.join(folder, path.sep)
  for (const entry of entries) {
    const { name } = entry
    const file = prefix + name
    // OpenCode follows links in its own folders. Elsewhere a link could lead out of the project, or in a circle.
    const target =
      entry.isSymbolicLink() && (scannedAs(file) || isConfigFolder(folder) || isConfigFolder(file))
        ? statOf(file)
        : entry
    if (target?.isDirectory()) {
      if (SKIPPED_FOLDER.test(name) || BUNDLED_BRIDGE.test(file) || (hasSource && OUTPUT_FOLDER.test(name))) continue
      const real = entry.isSymbolicLink() ? fs.realpathSync(file) : file
      if (visited.size < visited.add(real).size) collect(file, found, visited)
    } else if (target?.isFile()) {
      const isSource = SOURCE_FILE.test(name) && (!TEST_FILE.test(name) || scannedAs(file))
      if (isSource || name === "package.json" || CONFIG_FILE.test(name)) found.add(file)
    }
  }
}

/** The files to check, and among them those that were named one by one. */
export function findFiles(paths: readonly string[], cwd: string): { files: string[]; named: Set<string> } {
  const [found, named] = [new Set<string>(), new Set<string>()]
  for (const given of paths) {
    const file = path.resolve(cwd, given)
    if (isFolder(file)) collect(file, found, new Set())
    else if (!isFile(file)) throw new Error(`there is no file or folder "${given}"`)
    else if (!SOURCE_FILE.test(file) && !/\.jsonc?$/.test(file))
      throw new Error(`"${given}" is not JavaScript, TypeScript or JSON`)
    else [found, named].forEach((set) => set.add(file))
  }
  return { files: [...found].sort(), named }
}

/** The folder whose OpenCode settings a config or a local plugin is part of. */
export function projectOf(file: string): string {
  const folder = upwards(path.dirname(file)).find(isConfigFolder) ?? path.dirname(file)
  return path.basename(folder) === ".opencode" ? path.dirname(folder) : folder
}
