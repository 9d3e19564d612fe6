// Tells OpenCode 1's factories from the other functions that a module exports.
import { EVENTS } from "../../contract/events.ts"
import { V1_HOOKS } from "../../contract/hooks.ts"
import { closestName } from "../../contract/spelling.ts"
import { gather } from "../syntax/gather.ts"
import type { Export } from "../syntax/exports.ts"
import { moduleOf } from "../syntax/module.ts"
import { dressed, type Fn, holderOf, keyOf } from "../syntax/nodes.ts"
import { functionsOf, isPlainObject, type Member, memberOf, membersOf, valuesOf } from "../syntax/values.ts"
import { returnedValues } from "./hooks.ts"

export function isHookLike({ key, value }: Member): boolean {
  if (key.includes(".")) return EVENTS.v1.includes(key) || closestName(key, V1_HOOKS) !== undefined
  if (key === "event" || key === "config") return functionsOf(value).length > 0
  if (key === "auth") return valuesOf(value).some((auth) => memberOf(auth, "methods"))
  return key === "tool" && valuesOf(value).some((map) => map.type === "ObjectExpression" && !memberOf(map, "name"))
}

/** Whether the source calls the function a `Plugin`, by annotation, `as` or `satisfies`. */
function isTypedAsPlugin(fn: Fn): boolean {
  const { text } = moduleOf(fn)
  const holder = holderOf(fn)
  const before = holder?.type === "VariableDeclarator" ? text.slice(holder.id.start, fn.start) : ""
  const typed = /:\s*Plugin\s*=[\s(]*$/.test(before) || /\bPlugin$/.test(text.slice(fn.end, dressed(fn).end))
  return typed && text.includes("@opencode-ai/plugin")
}

function takesPluginInput({ async, params: [first] }: Fn): boolean {
  if (!async || first?.type !== "ObjectPattern") return false
  const keys = first.properties.map((property) => keyOf(property) ?? "")
  return keys.length > 0 && keys.every((key) => /^(client|\$|project|directory|worktree|serverUrl)$/.test(key))
}

/** Whether the function is a factory by its own looks. */
export function isFactory(fn: Fn): boolean {
  return isTypedAsPlugin(fn) || gather(returnedValues([fn]), membersOf).some(isHookLike)
}

/** Weaker signs, which count in a module that OpenCode is known to import. */
export function isMeantAsFactory(fn: Fn, { name }: Export): boolean {
  const results = returnedValues([fn])
  const hasNoHooks =
    results.length > 0 && results.every((result) => isPlainObject(result) && membersOf(result).length === 0)
  return name === "default" || name.endsWith("Plugin") || hasNoHooks || takesPluginInput(fn)
}
