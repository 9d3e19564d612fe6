import fs from "node:fs"
import path from "node:path"
import { newID } from "../../translate/ids.ts"
import type { World } from "../world.ts"

export const MAX_LINES = 2000
const MAX_BYTES = 50 * 1024

export interface Cut {
  text: string
  outputPath?: string
}

/** As many of the first lines as a model is given. */
export function linesThatFit(lines: readonly string[], limit = MAX_LINES): string[] {
  let bytes = -1
  const over = lines.findIndex((line, index) => index >= limit || (bytes += Buffer.byteLength(line) + 1) > MAX_BYTES)
  return lines.slice(0, over < 0 ? undefined : over)
}

/** Cuts a long output as OpenCode does, and saves the whole of it. */
export function truncate(text: string, keep: "head" | "tail", { as, dataFolder }: World): Cut {
  const lines = (as === "v2" ? text.replace(/\n$/, "") : text).split("\n")
  const kept = keep === "head" ? linesThatFit(lines) : linesThatFit(lines.toReversed()).reverse()
  if (kept.length === lines.length) return { text }

  const outputPath = path.join(dataFolder, "tool-output", newID("tool"))
  fs.mkdirSync(path.dirname(outputPath), { recursive: true })
  fs.writeFileSync(outputPath, text)
  const shown = kept.join("\n") || (keep === "tail" ? text.slice(-MAX_BYTES) : "")
  const first = keep === "head" ? 1 : lines.length - kept.length + 1
  const texts = {
    v2: `${shown}\n\n[showing lines ${first}-${first + kept.length - 1} of ${lines.length}; full output saved to ${outputPath}]`,
    v1:
      keep === "tail"
        ? `...output truncated...\n\nFull output saved to: ${outputPath}\n\n${shown}`
        : `${shown}\n\n...${lines.length - kept.length} lines truncated...\n\nFull output saved to: ${outputPath}`,
  }
  return { text: texts[as], outputPath }
}
