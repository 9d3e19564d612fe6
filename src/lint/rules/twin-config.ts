import path from "node:path"
import { isFile } from "../files.ts"
import type { Rule } from "../rule.ts"

export default {
  id: "twin-config",
  severity: "warning",
  summary: "`opencode.json` lies beside `opencode.jsonc`",
  *checkProject({ configs }) {
    for (const { source } of configs) {
      if (path.basename(source.path) !== "opencode.json" || !isFile(`${source.path}c`)) continue
      yield {
        at: { source, keys: [] },
        message: "There is an opencode.jsonc in the same folder",
        consequence: "Where both have a setting, this file's value is lost.",
        fix: "Move these settings into opencode.jsonc, and delete this file.",
      }
    }
  },
} satisfies Rule
