import { type Fn, holderOf, type Identifier, isFunction, keyOf, type Node, callOf, ownNodes } from "./nodes.ts"
import { variableOf } from "./scope.ts"
import { functionsOf, originOf } from "./values.ts"

/** The name of the function or class at the top of a module that the node lies in. */
function topLevelName(node: Node): Identifier | undefined {
  let name: Node | null | undefined
  for (let outer = node.parent; outer; outer = outer.parent) {
    if (outer.type === "ExportNamedDeclaration" || outer.type === "ExportDefaultDeclaration") return undefined
    if (!isFunction(outer) && outer.type !== "ClassDeclaration") continue
    const holder = holderOf(outer)
    name = holder?.type === "VariableDeclarator" ? holder.id : outer.type.endsWith("Declaration") ? outer.id : undefined
  }
  return name?.type === "Identifier" ? name : undefined
}

/** Whether the node can run: it is at the top of its module, exported, or in something that such code refers to. */
export function isLive(node: Node): boolean {
  const places = new Set([node])
  for (const place of places) {
    const name = topLevelName(place)
    if (!name) return true
    for (const read of variableOf(name).reads) places.add(read)
  }
  return false
}

/** Whether the function around a promise waits for it, alone or in `Promise.all`. A race may time out. */
export function isAwaited(promise: Node): boolean {
  const holder = holderOf(promise)
  switch (holder?.type) {
    case "AwaitExpression":
    case "ReturnStatement":
    case "ArrowFunctionExpression":
      return true
    case "MemberExpression": {
      const chained = /^(then|catch|finally)$/.test(keyOf(holder) ?? "") && callOf(holder)
      return chained ? isAwaited(chained) : false
    }
    case "ArrayExpression": {
      const call = holderOf(holder)
      return (
        call?.type === "CallExpression" &&
        /^global:Promise\.all(Settled)?$/.test(originOf(call.callee) ?? "") &&
        isAwaited(call)
      )
    }
    default:
      return false
  }
}

/** These functions, and those that must finish before they do. */
export function awaitedFunctions(functions: readonly Fn[]): Set<Fn> {
  const reached = new Set(functions)
  for (const fn of reached) {
    for (const call of ownNodes(fn, "CallExpression").filter(isAwaited)) {
      for (const callee of functionsOf(call.callee)) reached.add(callee)
    }
  }
  return reached
}
