import { readFile } from "node:fs/promises"
import type { Bridge } from "./bridge.ts"

/** Whether some plugin's entry file has these words. It tells of a need that no hook declares. */
export async function pluginsMention({ runtime }: Bridge, words: RegExp): Promise<boolean> {
  for (const { plugin } of runtime.running)
    if (words.test(await readFile(plugin.file, "latin1").catch(() => ""))) return true
  return false
}
