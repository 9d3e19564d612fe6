import { pathToFileURL } from "node:url"
import { isRecord } from "../contract/record.ts"
import type { Problem } from "../contract/reporter.ts"
import type * as V1 from "../contract/v1.ts"
import { definitionsIn } from "./definitions.ts"
import { type Document, type Json, readDocuments } from "./documents.ts"
import type { Place } from "./options.ts"
import { isPlugspan, sourcesOf } from "./sources.ts"

export interface UserConfig {
  /** A new object on each call, which the caller may change. */
  config: V1.Config
  /** The config files that were read, weakest first. */
  files: string[]
  /** The global config folder, each `.opencode`, and OPENCODE_CONFIG_DIR. */
  folders: string[]
  problems: Problem[]
}

function merge(base: unknown, over: unknown): Json {
  const merged = new Map(Object.entries(isRecord(base) ? base : {}))
  for (const [key, value] of Object.entries(isRecord(over) ? over : {}))
    merged.set(key, isRecord(value) ? merge(merged.get(key), value) : value)
  return Object.fromEntries(merged)
}

/** Older plugins take every entry for a string, so plugspan's own, which often has options, is left out. */
function listedPlugins(documents: Document[]): unknown[] {
  const sources = sourcesOf("v1", documents, []).filter((source) => source.kind !== "tools" && !isPlugspan(source))
  return sources.map(({ kind, target, options }) => {
    const spec = kind === "path" ? pathToFileURL(target).href : target
    return options ? [spec, options] : spec
  })
}

/** The user's config, merged as OpenCode 1 merges it. */
export async function readConfig(place: Place): Promise<UserConfig> {
  const problems: Problem[] = []
  return configOf(await readDocuments("v1", place, problems), problems)
}

export async function configOf(documents: Document[], problems: Problem[]): Promise<UserConfig> {
  let config: Json = { agent: {}, mode: {}, command: {} }
  for (const document of documents) {
    const data = document.kind === "folder" ? await definitionsIn(document.path, problems) : document.data
    const lists = [config.instructions, data?.instructions]
    config = merge(config, data)
    if (lists.every(Array.isArray)) config.instructions = [...new Set(lists.flat())]
  }
  config.plugin = listedPlugins(documents)
  return {
    config,
    files: documents.filter(({ data }) => data).map(({ path }) => path),
    folders: documents.filter(({ kind }) => kind === "folder").map(({ path }) => path),
    problems,
  }
}
