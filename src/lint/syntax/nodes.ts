import type * as Oxc from "oxc-parser"
import { notesOn } from "./notes.ts"

export type Node = Oxc.Node
export type Of<Type extends Node["type"]> = Node & { type: Type }
export type Identifier = Of<"Identifier">
export type Call = Oxc.CallExpression
export type Fn = Oxc.Function | Oxc.ArrowFunctionExpression

export function isFunction(node: Node): node is Fn {
  const { type } = node
  return type === "ArrowFunctionExpression" || type === "FunctionExpression" || type === "FunctionDeclaration"
}

type Wrapper = Of<
  "TSAsExpression" | "TSSatisfiesExpression" | "TSNonNullExpression" | "TSTypeAssertion" | "ChainExpression"
>
const WRAPPERS = new Set([
  "TSAsExpression",
  "TSSatisfiesExpression",
  "TSNonNullExpression",
  "TSTypeAssertion",
  "ChainExpression",
])

/** The expression inside any casts. */
export function bare(node: Node): Node {
  while (WRAPPERS.has(node.type)) node = (node as Wrapper).expression
  return node
}

/** The expression with the casts around it. */
export function dressed(node: Node): Node {
  for (let outer = node.parent; outer && WRAPPERS.has(outer.type); outer = outer.parent) node = outer
  return node
}

/** What the expression is part of, past any casts. */
export function holderOf(node: Node): Node | undefined {
  return dressed(node).parent ?? undefined
}

export function callOf(callee: Node): Call | undefined {
  const holder = holderOf(callee)
  return holder?.type === "CallExpression" && holder.callee === dressed(callee) ? holder : undefined
}

export function assignmentTo(target: Node): Oxc.AssignmentExpression | undefined {
  const holder = holderOf(target)
  return holder?.type === "AssignmentExpression" && holder.left === dressed(target) ? holder : undefined
}

export function enclosingFunction(node: Node): Fn | undefined {
  for (let outer = node.parent; outer; outer = outer.parent) if (isFunction(outer)) return outer
  return undefined
}

export function literalText(node: Node): string | undefined {
  if (node.type === "Literal") return typeof node.value === "string" ? node.value : undefined
  if (node.type === "TemplateLiteral" && node.expressions.length === 0) return node.quasis[0]?.value.cooked ?? undefined
  return undefined
}

/** The name in `a.name`, `a["name"]` or `{ name: … }`. */
export function keyOf(node: Node): string | undefined {
  if (node.type !== "MemberExpression" && node.type !== "Property") return undefined
  const key = node.type === "Property" ? node.key : node.property
  return key.type === "Identifier" && !node.computed ? key.name : literalText(key)
}

/** The last name of a callee: `exec` for both `exec` and `shell.exec`. */
export function lastName(node: Node): string | undefined {
  const inner = bare(node)
  return inner.type === "Identifier" ? inner.name : keyOf(inner)
}

/** The calls, loops, jumps and `new`s that a function runs itself, outside the functions that it defines. */
export function ownNodes<Type extends Node["type"]>(fn: Fn, type: Type): Of<Type>[] {
  return (notesOn(fn).own ?? []).filter((node): node is Of<Type> => node.type === type)
}

/** The expressions that a function returns, with a bare `return` standing for itself. */
export function returnsOf(fn: Fn): Node[] {
  if (fn.body && fn.body.type !== "BlockStatement") return [fn.body]
  return ownNodes(fn, "ReturnStatement").map((statement) => statement.argument ?? statement)
}

/** Whether the node lies in a `try` block of its own function that has a `catch`. */
export function isCaught(node: Node): boolean {
  for (let inner = node; inner.parent && !isFunction(inner); inner = inner.parent) {
    const { parent } = inner
    if (parent.type === "TryStatement" && parent.block === inner && parent.handler) return true
  }
  return false
}
