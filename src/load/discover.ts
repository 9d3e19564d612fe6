import path from "node:path"
import type { Generation } from "../contract/plugins.ts"
import type { Problem } from "../contract/reporter.ts"
import { type Document, readDocuments } from "./documents.ts"
import type { LoadOptions, Source } from "./options.ts"
import { identity, readEntry, sourcesOf, TOOL_FOLDERS, toSource } from "./sources.ts"

/** What the config says, before anything is installed or imported. */
export interface Discovery {
  /** The entries and files to try, with repeats and switches. */
  sources: Source[]
  /** What each OpenCode reads. OpenCode 1 by itself never needs OpenCode 2's view. */
  documents: Record<Generation, Document[]>
  seenBy: Record<Generation, Source[]>
  problems: Problem[]
}

function explicit(entry: unknown, directory: string): Source {
  const { spec, options } = readEntry(entry)
  const source = toSource(spec, options, directory, directory)
  const isTools = source.kind === "path" && TOOL_FOLDERS.includes(path.basename(path.dirname(source.target)))
  return isTools ? { ...source, kind: "tools" } : source
}

export async function discover(api: Generation, options: LoadOptions): Promise<Discovery> {
  const { specs, inside, directory } = options
  const found: Discovery = { sources: [], documents: { v1: [], v2: [] }, seenBy: { v1: [], v2: [] }, problems: [] }
  if (specs) {
    const sources = specs.map((entry) => explicit(entry, directory))
    return { ...found, sources, seenBy: { v1: sources, v2: sources } }
  }
  for (const host of new Set([api, inside])) {
    const problems = host === api ? found.problems : []
    found.documents[host] = await readDocuments(host, options, problems)
    found.seenBy[host] = sourcesOf(host, found.documents[host], problems)
  }
  const known = new Set(found.seenBy[api].map(identity))
  // OpenCode 2's `plugin add` writes to "plugins", whichever API the package speaks.
  const added =
    api === "v1" ? found.seenBy.v2.filter((source) => source.key === "plugins" && !known.has(identity(source))) : []
  return { ...found, sources: [...found.seenBy[api], ...added] }
}
