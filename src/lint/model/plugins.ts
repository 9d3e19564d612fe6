import type { Generation } from "../../contract/plugins.ts"
import { gather } from "../syntax/gather.ts"
import { type Export, exportsOf } from "../syntax/exports.ts"
import type { Module } from "../syntax/module.ts"
import { type Fn, isFunction, type Node } from "../syntax/nodes.ts"
import { itemsOf, type Use, usesOf } from "../syntax/uses.ts"
import { functionsOf, memberOf, originOf, valuesOf } from "../syntax/values.ts"
import { isFactory, isMeantAsFactory } from "./factories.ts"
import { type Hook, type Listener, v1Hooks, v1Listeners, v2Hooks, v2Listeners } from "./hooks.ts"
import { type Tool, v1Tools, v2Tools } from "./tools.ts"

export interface Plugin {
  api: Generation
  export: Export
  /** The object that holds `server`, `setup` or `effect`. A bare factory has none. */
  definition: Node | undefined
  /** Whether `dual` wraps it. */
  dual: boolean
  /** The factory, or `setup`. */
  functions: Fn[]
  /** Of `ctx`, its first parameter. */
  uses: Use[]
  hooks: Hook[]
  tools: Tool[]
  listeners: Listener[]
}

const DUAL = /\bplugspan\b.*:dual(FromV[12])?$/

type Found = Pick<Plugin, "api" | "definition" | "dual" | "functions">

function analysed({ api, definition, dual, functions }: Found, exported: Export): Plugin {
  const uses = usesOf(functions, "ctx")
  const hooks = api === "v1" ? v1Hooks(functions) : v2Hooks(uses)
  const tools = api === "v1" ? v1Tools(hooks) : v2Tools(uses)
  const listeners = api === "v1" ? v1Listeners(hooks) : v2Listeners(uses)
  return { api, definition, dual, functions, export: exported, uses, hooks, tools, listeners }
}

/** The function itself, or those that a combinator is given, as in `together([a, b])`. */
function startedBy(value: Node): Fn[] {
  const parts =
    value.type === "CallExpression" ? gather(value.arguments, (list) => itemsOf(list)).filter(isFunction) : []
  return parts.length > 0 ? parts : functionsOf(value)
}

function inDefinition(definition: Node, dual: boolean): Found[] {
  const halves = [
    ["v1", memberOf(definition, "server")],
    ["v2", memberOf(definition, "effect") ?? memberOf(definition, "setup")],
  ] as const
  return gather(halves, ([api, member]) => {
    const isCode =
      member && valuesOf(member.value).some(({ type }) => type !== "ObjectExpression" && type !== "Literal")
    return isCode ? [{ api, definition, dual, functions: startedBy(member.value) }] : []
  })
}

function bareFactory(fn: Fn, dual: boolean): Found {
  return { api: "v1", definition: undefined, dual, functions: [fn] }
}

function inValue(value: Node, exported: Export, isImported: boolean): Found[] {
  if (value.type === "CallExpression" && DUAL.test(originOf(value.callee) ?? "")) {
    return gather(gather(value.arguments, valuesOf), (inner) =>
      isFunction(inner) ? bareFactory(inner, true) : inDefinition(inner, true),
    )
  }
  if (isFunction(value))
    return isFactory(value) || (isImported && isMeantAsFactory(value, exported)) ? [bareFactory(value, false)] : []
  const found = inDefinition(value, false)
  const isPlugin = isImported || memberOf(value, "id") || found.some(({ functions }) => functions.some(isFactory))
  return isPlugin ? found : []
}

/** The plugins that a module exports. `isImported` says that OpenCode imports the module, so it must hold one. */
export function pluginsOf(module: Module, isImported: boolean): Plugin[] {
  const byName = exportsOf(module)
  const main = byName.get("default")
  const exports = main ? [main, ...[...byName.values()].filter((each) => each !== main)] : [...byName.values()]
  const seen = new Set<Node | undefined>()
  const plugins: Plugin[] = []
  for (const exported of exports) {
    for (const found of gather(valuesOf(exported.value), (value) => inValue(value, exported, isImported))) {
      if (found.functions.some((fn) => seen.has(fn))) continue
      for (const fn of found.functions) seen.add(fn)
      plugins.push(analysed(found, exported))
    }
  }
  if (plugins.length > 0 || !isImported) return plugins
  const [only, ...others] = gather(exports, (exported) => functionsOf(exported.value).map((fn) => ({ exported, fn })))
  return only && others.length === 0 ? [analysed(bareFactory(only.fn, false), only.exported)] : []
}

/** Whether OpenCode 1 calls every export of the module, which it does unless the default one is a definition. */
export function callsEveryExport(module: Module): boolean {
  const value = exportsOf(module).get("default")?.value
  const isPlainExport = (each: Node): boolean =>
    isFunction(each) ||
    (each.type === "ObjectExpression" && !["id", "server", "tui"].some((key) => memberOf(each, key)))
  return !value || valuesOf(value).every(isPlainExport)
}
