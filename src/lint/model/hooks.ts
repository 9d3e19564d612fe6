import { EVENTS } from "../../contract/events.ts"
import { gather, gatherDistinct } from "../syntax/gather.ts"
import type { Generation } from "../../contract/plugins.ts"
import { sourceText } from "../syntax/module.ts"
import { bare, callOf, type Fn, type Node, ownNodes, returnsOf } from "../syntax/nodes.ts"
import { comparedWith, itemsOf, type Named, namesIn, type Use, usesBelow, usesOf } from "../syntax/uses.ts"
import { functionsOf, memberOf, membersOf, textOf, valuesOf } from "../syntax/values.ts"

export interface Hook {
  api: Generation
  /** OpenCode 1's key, or OpenCode 2's domain and name, as in `tool.execute.before`. */
  name: string
  /** The name as written. */
  at: Node
  value: Node | undefined
  functions: Fn[]
  /** Of `input` and `output` on OpenCode 1, and of `event` on OpenCode 2. */
  uses: Use[]
  /** The event, of either OpenCode, that it is named after. */
  event: string | undefined
}

/** Code that receives OpenCode's events. */
export interface Listener {
  api: Generation
  /** Of `event`. */
  uses: Use[]
  /** The event types that it asks for or tests for. */
  types: Named[]
}

const ALL_EVENTS = new Set([...EVENTS.v1, ...EVENTS.v2])

export function returnedValues(functions: readonly Fn[]): Node[] {
  return gather(gather(functions, returnsOf), valuesOf)
}

/** The functions that get a hook's arguments: its own, and `check` in `safely(check)` if that hands them on unchanged. */
function handlersOf(value: Node | undefined, functions: Fn[]): Fn[] {
  const call = value && bare(value)
  if (call?.type !== "CallExpression") return functions
  const names = (nodes: readonly Node[]): string => nodes.map((node) => /^[\w$.]*/.exec(sourceText(node))?.[0]).join()
  const handsOn = functions.some(
    (fn) =>
      fn.params.length > 0 &&
      ownNodes(fn, "CallExpression").some((inner) => names(inner.arguments) === names(fn.params)),
  )
  return handsOn ? [...functions, ...gather(call.arguments, functionsOf)] : functions
}

export function v1Hooks(factories: readonly Fn[]): Hook[] {
  return gatherDistinct(returnedValues(factories), membersOf).map(({ key, at, value }) => {
    const functions = functionsOf(value)
    const uses = usesOf(handlersOf(value, functions), "input", "output")
    return { api: "v1", name: key, at, value, functions, uses, event: ALL_EVENTS.has(key) ? key : undefined }
  })
}

export function v2Hooks(contextUses: readonly Use[]): Hook[] {
  return gather(contextUses, ({ node, path }): Hook[] => {
    const domain = path.endsWith(".hook") && /^ctx\.(\w+)\.hook$/.exec(path)?.[1]
    if (!domain) return []
    const [at, value] = callOf(node)?.arguments ?? []
    const written = textOf(at)
    if (!at || written === undefined) return []
    const name = `${domain}.${written}`
    const functions = functionsOf(value)
    const uses = usesOf(handlersOf(value, functions), "event")
    return [
      { api: "v2", name, at, value, functions, uses, event: [name, written].find((each) => ALL_EVENTS.has(each)) },
    ]
  })
}

export function v1Listeners(hooks: readonly Hook[]): Listener[] {
  const uses = gather(
    hooks.filter(({ name }) => name === "event"),
    (hook) => usesBelow(hook.uses, "input.event", "event"),
  )
  return uses.length > 0 ? [{ api: "v1", uses, types: comparedWith(uses, "event.type") }] : []
}

export function v2Listeners(contextUses: readonly Use[]): Listener[] {
  const calls = gather(contextUses, ({ node, path }) => (path === "ctx.event.subscribe" && callOf(node)) || [])
  if (calls.length === 0) return []
  const lists = gather(
    gather(calls, (call) => gather(call.arguments, valuesOf)),
    (options) => memberOf(options, "types")?.value ?? [],
  )
  const uses = usesBelow(contextUses, "ctx.event.subscribe.().[]", "event")
  return [
    {
      api: "v2",
      uses,
      types: [...namesIn(gather(lists, (list) => itemsOf(list))), ...comparedWith(uses, "event.type")],
    },
  ]
}
