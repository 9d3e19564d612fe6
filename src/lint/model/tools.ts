import path from "node:path"
import type { Generation } from "../../contract/plugins.ts"
import { gather } from "../syntax/gather.ts"
import { exportsOf } from "../syntax/exports.ts"
import type { Module } from "../syntax/module.ts"
import { callOf, type Fn, type Node } from "../syntax/nodes.ts"
import { importedReads } from "../syntax/scope.ts"
import { type Named, type Use, usesOf } from "../syntax/uses.ts"
import { functionsOf, memberOf, membersOf, textOf, valuesOf } from "../syntax/values.ts"
import type { Hook } from "./hooks.ts"

export interface Tool {
  api: Generation
  /** Unknown for a definition whose registration cannot be seen. */
  id: Named | undefined
  definition: Node
  executes: Fn[]
  /** Of `context`. */
  uses: Use[]
}

/** Following the arguments reads most of a tool's code, so a rule asks only once it has a suspicion. */
export function argumentsOf({ executes }: Tool): Use[] {
  return usesOf(executes, "args")
}

function toolsAt(api: Generation, value: Node, id?: Named): Tool[] {
  return valuesOf(value).map((definition) => {
    const executes = functionsOf(memberOf(definition, "execute")?.value)
    return { api, id, definition, executes, uses: usesOf(executes, undefined, "context") }
  })
}

export function v1Tools(hooks: readonly Hook[]): Tool[] {
  const maps = gather(hooks, ({ name, value }) => (name === "tool" && value ? valuesOf(value) : []))
  return gather(gather(maps, membersOf), ({ key, at, value }) => toolsAt("v1", value, { name: key, at }))
}

export function v2Tools(contextUses: readonly Use[]): Tool[] {
  const transforms = gather(contextUses, ({ node, path }) =>
    path === "ctx.tool.transform" ? functionsOf(callOf(node)?.arguments[0]) : [],
  )
  const added = gather(
    usesOf(transforms, "editor"),
    ({ node, path }) => (path === "editor.add" && callOf(node)?.arguments[0]) || [],
  )
  return gather(gather(added, valuesOf), (definition) => {
    const at = memberOf(definition, "name")?.value
    const name = textOf(at)
    return toolsAt("v2", definition, at && name !== undefined ? { name, at } : undefined)
  })
}

/** A file in `tools/` names its default export after itself, and the others `<file>_<export>`. */
export function toolFileTools(module: Module): Tool[] {
  const file = path.parse(module.path).name
  return gather([...exportsOf(module).values()], ({ name, at, value }) =>
    toolsAt("v1", value, { name: name === "default" ? file : `${file}_${name}`, at }),
  ).filter(({ definition }) => memberOf(definition, "execute"))
}

/** Where a module uses OpenCode 1's `tool` helper. */
export function toolHelperReads(module: Module): Node[] {
  const importsIt = module.imports.some(
    ({ specifier, names }) => specifier.startsWith("@opencode-ai/plugin") && names.includes("tool"),
  )
  return importsIt ? importedReads(module, "tool") : []
}

/** The tools that a module defines with that helper, and that no plugin is seen to register. */
export function otherTools(module: Module, registered: Set<Node>): Tool[] {
  const definitions = gather(
    gather(toolHelperReads(module), (read) => callOf(read) ?? []),
    valuesOf,
  )
  return gather(
    definitions.filter((definition) => !registered.has(definition)),
    (definition) => toolsAt("v1", definition),
  )
}
