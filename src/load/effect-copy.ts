import { realpathSync } from "node:fs"
import path from "node:path"
import type { Env } from "./options.ts"
import { opencodeFolder } from "./places.ts"

/**
 * A folder from which `effect` resolves without a download: OpenCode 1 installs a copy with its plugin package. It is
 * older than OpenCode 2's, so it is the last choice.
 */
export function effectOfOpenCode1(env?: Env): string | undefined {
  try {
    return realpathSync(path.join(opencodeFolder("config", env), "node_modules/@opencode-ai/plugin"))
  } catch {
    return undefined
  }
}
