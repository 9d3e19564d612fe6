import type * as V1 from "../contract/v1.ts"
import { bun } from "./bun.ts"

let onNode: Promise<typeof import("./node-shell.ts")> | undefined

/**
 * The `$` that OpenCode 1 gives plugins: Bun's own, or on Node one that runs the same text in bash. With `own`, it has
 * a folder and an environment of its own.
 */
export async function shell(own?: { directory: string; env?: NodeJS.ProcessEnv }): Promise<V1.Input["$"]> {
  if (bun && !own) return bun.$
  const $ = bun ? new bun.$.Shell() : (await (onNode ??= import("./node-shell.ts"))).nodeShell()
  if (own) $.cwd(own.directory)
  if (own?.env) $.env(own.env)
  return $
}
