import path from "node:path"
import { isRecord } from "../contract/record.ts"
import type { Generation, V2Plugin } from "../contract/plugins.ts"
import type * as V1 from "../contract/v1.ts"
import { type Json } from "./documents.ts"

const isClass = (value: unknown): boolean => /^class\b/.test(Function.prototype.toString.call(value))

const factories = new WeakMap<object, V1.Factory>()

/** An unchanged module must give the same functions again, for a reload to leave it running. */
function remembered(owner: object, factory: V1.Factory): V1.Factory {
  if (!factories.has(owner)) factories.set(owner, factory)
  return factories.get(owner) ?? factory
}

function factoryOf(value: unknown): V1.Factory | undefined {
  if (typeof value === "function") return isClass(value) ? undefined : (value as V1.Factory)
  return isRecord(value) && typeof value.server === "function" ? remembered(value, value.server.bind(value)) : undefined
}

/** A default `{id, server}` stands alone. Otherwise each distinct function counts, and other exports are passed over. */
export function v1Factories(module: Json): V1.Factory[] {
  const alone = isRecord(module.default) && factoryOf(module.default)
  return alone ? [alone] : [...new Set(Object.values(module))].flatMap((value) => factoryOf(value) ?? [])
}

/** Why OpenCode 1 itself would refuse a module, though `v1Factories` may find a plugin in it. */
export function v1Refusal(module: Json, isPath: boolean): string | undefined {
  const main = module.default
  if (isRecord(main) && ["id", "server", "tui"].some((key) => key in main)) {
    if (typeof main.server !== "function") return "its default export has no server function"
    if (main.tui !== undefined) return "its default export has both server and tui"
    return isPath && !main.id ? "its default export has no id" : undefined
  }
  const junk = Object.keys(module).find((key) => typeof module[key] !== "function" && !factoryOf(module[key]))
  return junk && `its export "${junk}" is not a function`
}

export function v2Definition({ default: main }: Json): V2Plugin["definition"] | undefined {
  const starts = isRecord(main) && (typeof main.effect === "function" || typeof main.setup === "function")
  return starts && typeof main.id === "string" ? (main as V2Plugin["definition"]) : undefined
}

/** The id that the default export gives, in either API. */
export const idOf = ({ default: main }: Json): string | undefined =>
  isRecord(main) && typeof main.id === "string" ? main.id : undefined

/** Which APIs a module speaks. Functions beside an OpenCode 2 definition are taken for its helpers. */
export function apisOf(module: Json): Generation[] {
  if (v2Definition(module)) return factoryOf(module.default) ? ["v1", "v2"] : ["v2"]
  return v1Factories(module).length > 0 ? ["v1"] : []
}

export function whyNoPlugin({ default: main }: Json): string {
  if (isRecord(main) && (main.setup || main.effect)) return "its default export needs an id and a setup function"
  if (isRecord(main) && main.tui) return "it is a TUI plugin, which belongs in the TUI's config"
  return "it exports no plugin: neither a function nor a default { id, setup }"
}

/** The plugin for a file in `tools/`. */
export function toolsFactory(module: Json, file: string): V1.Factory {
  const stem = path.parse(file).name
  const tools = Object.entries(module)
    .filter(([, value]) => isRecord(value) && ["args", "description", "execute"].every((key) => key in value))
    .map(([key, value]) => [key === "default" ? stem : `${stem}_${key}`, value])
  return remembered(module, async () => ({ tool: Object.fromEntries(tools) }))
}
