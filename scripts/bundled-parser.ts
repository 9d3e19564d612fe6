// Lets lint's CommonJS bundles hold oxc-parser's JavaScript, which is slow to load as ES modules.
import path from "node:path"
import type { Rolldown } from "tsdown"

const HOME = JSON.stringify(path.resolve("src/cli/fast-lint/parser-home.ts"))

/** The readers of a large job are bundles of their own, beside lint's. */
export const PARSER_READERS: Record<string, string> = {
  "cli/fast-lint/eager": "node_modules/oxc-parser/src-js/raw-transfer/eager.js",
  "cli/fast-lint/lazy": "node_modules/oxc-parser/src-js/raw-transfer/lazy.js",
}

const EDITS: Record<string, { head?: string; find: RegExp; put: string }> = {
  // The native part stays in the installed package.
  "bindings.js": { head: `import { parserHome } from ${HOME}`, find: /import\.meta\.url/, put: "parserHome" },
  "index.js": { find: /\.\/raw-transfer\/(eager|lazy)\.js/g, put: "./$1.cjs" },
  // Lint asks for one kind of tree.
  "raw-transfer/eager.js": {
    head: 'import * as plain from "../generated/deserialize/js.js"',
    find: /require\(\s*`\.\.\/generated\/deserialize\/[^`]*`,\s*\)/,
    put: "plain",
  },
}

export const bundledParser: Rolldown.Plugin = {
  name: "bundled-parser",
  transform(code, id) {
    const edit = EDITS[/oxc-parser\/src-js\/(.*)/.exec(id.replaceAll("\\", "/"))?.[1] ?? ""]
    if (!edit) return undefined
    if (code.search(edit.find) < 0) throw new Error(`${id} has changed: it has no ${edit.find}`)
    return `${edit.head ?? ""}\n${code.replace(edit.find, edit.put)}`
  },
}
