// Fits oxc-parser's JavaScript into lint's CommonJS bundle: as ES modules it is slow to load.
import path from "node:path"
import type { Rolldown } from "tsdown"

const HOME = JSON.stringify(path.resolve("src/cli/fast-lint/parser-home.ts"))

const READER_STATE =
  "uint8, int32, float64, sourceText, sourceTextLatin, sourceStartPos, firstNonAsciiPos, lastNonAsciiCharEndPos"

/** Gives an `Unread` of src/lint/syntax/parse.ts for each item of a list of statements, whose items have 16 bytes. */
const UNREAD_STATEMENTS = `
function readWith(state, pos) {
  ${READER_STATE.replace(/(\w+),?/g, "$1 = state.$1;")}
  return deserializeStatement(pos)
}

function unreadStatements(pos, body) {
  const state = { ${READER_STATE} }
  for (let left = int32[(pos >> 2) + 2], at = int32[pos >> 2]; left > 0; left--, at += 16) {
    const span = int32[(at >> 2) + 2] >> 2
    body.push({ start: int32[span], end: int32[span + 1], read: readWith.bind(undefined, state, at) })
  }
  return body
}`

const EDITS: Record<string, { head?: string; swaps: [RegExp, string][] }> = {
  // The native part stays in the installed package.
  "bindings.js": { head: `import { parserHome } from ${HOME}`, swaps: [[/import\.meta\.url/, "parserHome"]] },
  "generated/deserialize/js.js": {
    head: UNREAD_STATEMENTS,
    swaps: [
      [/(?<=program\.body = )deserializeVecStatement/, "unreadStatements"],
      [/(?<=comments: )deserializeVecComment\([^)]*\)/, "[]"],
      // Adding these to a finished node costs as much as making it.
      [/type: "\w+",/g, "$& parent: null, values: null, variable: null,"],
      [/type: "ObjectExpression",/g, "$& members: null,"],
      [/type: "ArrowFunctionExpression",/g, "$& own: null,"],
      [/type: "Identifier",/g, "$& namesakes: null,"],
    ],
  },
}

export const bundledParser: Rolldown.Plugin = {
  name: "bundled-parser",
  transform(code, id) {
    const edit = EDITS[/oxc-parser\/src-js\/(.*)/.exec(id.replaceAll("\\", "/"))?.[1] ?? ""]
    if (!edit) return undefined
    for (const [find, put] of edit.swaps) {
      if (code.search(find) < 0) throw new Error(`${id} has changed: it has no ${find}`)
      code = code.replace(find, put)
    }
    return `${edit.head ?? ""}\n${code}`
  },
}
