// What is kept of the batches, for the rules that compare one file with another.
import type { Generation } from "../../contract/plugins.ts"
import type { Span } from "../rule.ts"
import type { Sources } from "../sources.ts"
import { packageOf } from "../syntax/imports.ts"
import { moduleOf } from "../syntax/module.ts"
import { memberOf, textOf } from "../syntax/values.ts"
import type { Entry, Origin } from "./entries.ts"
import type { Layout } from "./layout.ts"
import type { Packages } from "./packages.ts"

/** An entry as plain data, with no syntax tree. */
export interface Outline {
  file: string
  origin: Origin
  /** `start` names the place of the factory or `setup`. */
  plugins: { api: Generation; dual: boolean; start: string | undefined }[]
  /** The id of its OpenCode 2 plugin. */
  id: (Span & { file: string; text: string }) | undefined
  /** The packages that it re-exports, or imports for their effect. */
  passedOn: (string | undefined)[]
  closure: string[]
}

export interface Project extends Layout {
  sources: Sources
  packages: Packages
  entries: Outline[]
}

function idOf({ plugins }: Entry): Outline["id"] {
  const definition = plugins.find(({ api }) => api === "v2")?.definition
  const at = definition && memberOf(definition, "id")?.value
  const text = textOf(at)
  return at && text !== undefined ? { file: moduleOf(at).path, start: at.start, end: at.end, text } : undefined
}

export function outlineOf(entry: Entry): Outline {
  const { module, origin, plugins, closure } = entry
  return {
    file: module.path,
    origin,
    plugins: plugins.map(({ api, dual, functions: [fn] }) => ({
      api,
      dual,
      start: fn && `${moduleOf(fn).path}:${fn.start}`,
    })),
    id: idOf(entry),
    passedOn: module.imports
      .filter(({ names, dynamic }) => names.length === 0 && !dynamic)
      .map(({ specifier }) => packageOf(specifier)),
    closure: [...closure].map(({ path }) => path),
  }
}
