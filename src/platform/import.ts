import { readFileSync, realpathSync } from "node:fs"
import nodeModule from "node:module"
import path from "node:path"
import { pathToFileURL } from "node:url"
import { bun } from "./bun.ts"
import { localFile } from "./local-file.js"
import { packageRoot } from "./package.ts"

type Module = Record<string, unknown>
const require = nodeModule.createRequire(import.meta.url)
const here = (name: string): string => path.join(packageRoot, "src/platform", name)
const SUPPLIED: Record<string, string> = {
  "@opencode-ai/plugin": here("supplied/v1.js"),
  "@opencode-ai/plugin/tool": here("supplied/v1.js"),
  "@opencode/plugin": here("supplied/v2.js"),
}
const IMPORT = /\b((?:from|import|require)\s*\(?\s*)["']([^"'\n]+)["']/g
const imported = new Map<string, { text: string; module: Promise<Module> }>()
const patched = new Set<string>()
let version = 0

function scan(file: string, texts: Map<string, string>): void {
  if (texts.has(file)) return
  const text = readFileSync(file, "utf8")
  texts.set(file, text)
  for (const [, , specifier = ""] of text.matchAll(IMPORT)) {
    const helper = specifier.startsWith(".") && localFile(path.resolve(path.dirname(file), specifier))
    if (helper) scan(realpathSync(helper), texts)
  }
}

function missing(specifier: string, file: string): boolean {
  try {
    return !bun?.resolveSync(specifier, path.dirname(file))
  } catch {
    return true
  }
}

/** Imports a plugin, again if it or a helper has changed. Adds the files that it is made of to `files`. */
export async function importPlugin(entry: string, files: string[]): Promise<Module> {
  const file = realpathSync(entry)
  const texts = new Map<string, string>()
  scan(file, texts)
  if (!file.includes("node_modules")) files.push(...texts.keys())
  const text = [...texts.values()].join("\0")
  const before = imported.get(file)
  if (before?.text === text) return before.module
  const url = pathToFileURL(file)
  if (bun) {
    const needy = [...texts].filter(([name, code]) =>
      Object.keys(SUPPLIED).some((s) => code.includes(s) && missing(s, name)),
    )
    for (const [name] of needy.filter(([name]) => !patched.has(name))) {
      patched.add(name)
      const filter = new RegExp(`^${name.replace(/[^\w/]/g, "\\$&")}$`)
      const contents = (): string =>
        readFileSync(name, "utf8").replace(IMPORT, (all, head, s) =>
          SUPPLIED[s] && missing(s, name) ? head + JSON.stringify(SUPPLIED[s]) : all,
        )
      bun.plugin({
        name: "plugspan",
        setup: (build) => build.onLoad({ filter }, () => ({ contents: contents(), loader: "ts" })),
      })
    }
    if (before || needy.length > 0) for (const name of texts.keys()) delete require.cache[name]
  } else {
    if (version++ === 0) nodeModule.register(pathToFileURL(here("node-hooks.js")))
    url.searchParams.set("plugspan", JSON.stringify({ version, supplied: SUPPLIED }))
  }
  const module: Promise<Module> = require(here("native-import.cjs"))(url.href)
  imported.set(file, { text, module })
  return module
}
