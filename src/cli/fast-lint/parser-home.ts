import { existsSync, realpathSync } from "node:fs"
import { createRequire } from "node:module"

const folders = createRequire(import.meta.url).resolve.paths("oxc-parser") ?? []
const found = folders.map((folder) => `${folder}/oxc-parser/src-js/index.js`).find(existsSync)

/** The installed parser's entry. `require.resolve` would spend a tenth of a lint run on reading its `exports`. */
export const parserHome: string = found
  ? realpathSync.native(found)
  : createRequire(import.meta.url).resolve("oxc-parser")
