import { readFileSync } from "node:fs"
import path from "node:path"
import { transformSync } from "oxc-transform"

// These match the transformer's own layout, which puts each import and each export at the start of a line.
const IMPORT = /^import (\{[^}]*\}) from "(\.[^"]+)";$/gm
const EXPORT = /^export ((?:async function|function|class|const) (\w+))/gm
const COMMENT_LINE = /^\s*(\/\/.*|\/\*\*[^]*?\*\/)\n/gm

/**
 * Joins a TypeScript file and what it imports into one classic script, since neither a content script nor a page that
 * is a file can load modules. It knows only named imports and exported declarations. `constants` are in scope of all.
 */
export function bundle(entry: string, constants: Record<string, unknown> = {}): string {
  const names = new Map<string, string>()
  // Escaping "<" keeps a value from ending the script element that it may stand in.
  const parts = Object.entries(constants).map(
    ([name, value]) => `const ${name} = ${JSON.stringify(value).replaceAll("<", "\\u003c")};`,
  )

  function include(file: string): string {
    const known = names.get(file)
    if (known) return known
    const name = `module${names.size}`
    names.set(file, name)
    const { code, errors } = transformSync(file, readFileSync(file, "utf8"))
    if (errors[0]) throw new SyntaxError(`${file}: ${errors[0].message}`)
    const exported = [...code.matchAll(EXPORT)].map((match) => match[2])
    const body = code
      .replace(COMMENT_LINE, "")
      .replace(EXPORT, "$1")
      .replace(IMPORT, (_, list, from) => `const ${list} = ${include(path.resolve(path.dirname(file), from))};`)
    parts.push(`const ${name} = (() => {\n${body}return { ${exported.join(", ")} };\n})();`)
    return name
  }

  include(entry)
  return `(() => {\n"use strict";\n${parts.join("\n")}\n})();\n`
}
