import type * as V1 from "../contract/v1.ts"
import { bun } from "./bun.ts"

/** The `$` that OpenCode 1 gives plugins: Bun's own, or on Node one that runs the same text in bash. */
export async function shell(): Promise<V1.Input["$"]> {
  return bun?.$ ?? (await import("./node-shell.ts")).nodeShell()
}
