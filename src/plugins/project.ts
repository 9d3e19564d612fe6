import { homedir } from "node:os"
import path from "node:path"
import type * as V2 from "../contract/v2.ts"

/** The root of the repository, or outside one the folder that OpenCode runs in. */
export function projectRoot({ location }: V2.Context): string {
  const root = location.project.directory
  return root === path.dirname(root) ? location.directory : root
}

/** The place that a path in the settings means: absolute, below `~`, or relative to the project's root. */
export function settingPath(root: string, written: string): string {
  return path.resolve(root, written.replace(/^~(?=$|[\\/])/, homedir))
}
