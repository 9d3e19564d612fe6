import { existsSync } from "node:fs"
import path from "node:path"
import { readDocuments } from "../load/documents.ts"
import type { PluginOptions } from "../load/options.ts"
import { upwards } from "../load/places.ts"
import { isPlugspan, sourcesOf } from "../load/sources.ts"

/** The project that `directory` is in, and plugspan's options there. `isRoot` knows of roots that are no repository. */
export async function projectAt(
  directory: string,
  isRoot: (folder: string) => boolean = () => false,
): Promise<{ root: string; options: PluginOptions }> {
  const root = upwards(directory).find((folder) => existsSync(path.join(folder, ".git")) || isRoot(folder)) ?? directory
  const documents = await readDocuments("v2", { directory, worktree: root }, [])
  return { root, options: sourcesOf("v2", documents, []).findLast(isPlugspan)?.options ?? {} }
}
