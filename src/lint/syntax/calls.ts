import { bare, type Call, callOf, type Fn, holderOf, isFunction, keyOf, type Node, ownNodes, walk } from "./nodes.ts"
import { functionsOf, originOf, valuesOf } from "./values.ts"

function isCode(node: Node): boolean {
  return isFunction(node) || node.type === "ClassDeclaration" || node.type === "ClassExpression"
}

/** Every call that can run from these nodes. A function at the top of a module runs only if something reaches it. */
export function reachableCalls(roots: readonly Node[]): Call[] {
  const calls: Call[] = []
  const reached = new Set(roots)
  for (const root of reached) {
    walk(root, (node) => {
      if (node.type === "CallExpression") calls.push(node)
      if (node.type === "CallExpression" || node.type === "NewExpression") {
        for (const code of valuesOf(node.callee)) if (isCode(code)) reached.add(code)
      } else if (isCode(node)) {
        if (root.type !== "Program") reached.add(node)
        return false
      }
      return true
    })
  }
  return calls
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
      for (const callee of functionsOf(bare(call.callee))) reached.add(callee)
    }
  }
  return reached
}
