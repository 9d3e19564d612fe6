import { existsSync } from "node:fs"
import path from "node:path"
import { Packages } from "./model/packages.ts"
import { Sources } from "./sources.ts"

const OPENCODE_PATHS = [".opencode", "opencode.json", "opencode.jsonc"]

/** The whole folder, unless it is some other project that only uses OpenCode. */
export function defaultPaths(cwd: string): string[] {
  const present = (names: string[]): string[] => names.filter((name) => existsSync(path.join(cwd, name)))
  const own = present(OPENCODE_PATHS)
  const project = new Packages(new Sources()).at(cwd)
  const isOtherProject = own.length > 0 && project?.json.name && !project.saysPlugin
  return isOtherProject ? [...own, ...present(["plugin", "plugins"])] : ["."]
}
