import path from "node:path"
import { causeOf } from "../../contract/reporter.ts"
import { type Json, parseConfig } from "../../load/documents.ts"
import { entryOf } from "../../load/entry.ts"
import { isSwitch, parseSpec, readEntry, toSource } from "../../load/sources.ts"
import { SOURCE_FILE } from "../files.ts"
import type { Source } from "../rule.ts"
import type { Sources } from "../sources.ts"

const KEYS = ["plugin", "plugins"] as const

/** One entry of a config's list of plugins. */
export interface Listed {
  at: { source: Source; keys: (string | number)[] }
  key: (typeof KEYS)[number]
  spec: string
  /** A package's name. */
  name: string | undefined
  /** A path, and the module that OpenCode imports for it. */
  target: string | undefined
  file: string | undefined
}

export interface Config {
  source: Source
  json: Json
  listed: Listed[]
}

function listedAs(entry: unknown, key: Listed["key"], at: Listed["at"]): Listed[] {
  const { spec } = readEntry(entry)
  const source = toSource(spec, undefined, path.dirname(at.source.path), at.source.path)
  // What {env:…} and {file:…} stand for is known only where OpenCode runs.
  if (isSwitch(source) || /\{(env|file):/.test(spec)) return []
  const target = source.kind === "path" ? source.target : undefined
  const file = target && ((key === "plugin" && entryOf("v1", target, false)) || entryOf("v2", target, false))
  return [
    {
      at,
      key,
      spec,
      name: target ? undefined : parseSpec(spec).name,
      target,
      file: file && SOURCE_FILE.test(file) ? file : undefined,
    },
  ]
}

function offsetOf(cause: string, text: string): number {
  const [, line = 1, column = 1] = /line (\d+), column (\d+)/.exec(cause) ?? []
  return text.split("\n", Number(line) - 1).reduce((sum, each) => sum + each.length + 1, Number(column) - 1)
}

export async function readConfig(file: string, sources: Sources): Promise<Config | undefined> {
  const source = sources.read(file)
  if (!source) return undefined
  const json = await parseConfig(source.text.replace(/^\uFEFF/, " ")).catch((error: unknown) => {
    const start = offsetOf(causeOf(error), source.text)
    sources.unreadable.push({ at: { source, start, end: start }, cause: causeOf(error) })
  })
  if (!json) return undefined
  const listed = KEYS.flatMap((key) => {
    const list = json[key] ?? []
    if (!Array.isArray(list)) sources.unreadable.push({ at: { source, keys: [key] }, cause: `"${key}" must be a list` })
    return (Array.isArray(list) ? list : []).flatMap((entry, index) => {
      const at = { source, keys: [key, index] }
      try {
        return listedAs(entry, key, at)
      } catch (error) {
        sources.unreadable.push({ at, cause: `This entry cannot be read: ${causeOf(error)}` })
        return []
      }
    })
  })
  return { source, json, listed }
}
