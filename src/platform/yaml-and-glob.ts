// What Bun has built in and Node has not. OpenCode 2 always runs on Bun, so a plugin's bundle needs neither library.
import { createRequire } from "node:module"
import path from "node:path"
import { bun } from "./bun.ts"

/** One of plugspan's dependencies, loaded where a bundler does not follow. */
function unbundled(name: string): unknown {
  const manifest = createRequire(import.meta.url).resolve("plugspan/package.json")
  return createRequire(manifest)(name)
}

export function parseYaml(text: string): unknown {
  if (bun) return bun.YAML.parse(text)
  return (unbundled("yaml") as typeof import("yaml")).parse(text, { logLevel: "error", uniqueKeys: false })
}

async function matches(pattern: string, cwd: string, dot: boolean): Promise<string[]> {
  if (!bun) {
    const { glob } = unbundled("tinyglobby") as typeof import("tinyglobby")
    return glob(pattern, { cwd, dot, expandDirectories: false })
  }
  const found: string[] = []
  try {
    for await (const file of new bun.Glob(pattern).scan({ cwd, dot, followSymlinks: true })) found.push(file)
  } catch (error) {
    if (!/^(ENOENT|ENOTDIR|EACCES)$/.test(String((error as NodeJS.ErrnoException).code))) throw error
  }
  return found
}

/** The absolute paths of the files that match, sorted. Links are followed, and a missing folder has none. */
export async function findFiles(pattern: string, folder: string, { dot = true } = {}): Promise<string[]> {
  return (await matches(pattern, folder, dot)).map((file) => path.resolve(folder, file)).toSorted()
}
