import type { Edit } from "../rule.ts"
import { sourceText } from "./module.ts"
import { literalText, type Node } from "./nodes.ts"

export function replace({ start, end }: Node, text: string): Edit {
  return { start, end, text }
}

export function wrap({ start, end }: Node, before: string, after: string): Edit[] {
  return [
    { start, end: start, text: before },
    { start: end, end, text: after },
  ]
}

/** Gives a string or a key another name, keeping its quotes and the variable of a shorthand. */
export function rename(node: Node, name: string): Edit[] | undefined {
  if (literalText(node) !== undefined) return [{ start: node.start + 1, end: node.end - 1, text: name }]
  const { parent } = node
  const isKey = (parent?.type === "Property" || parent?.type === "MemberExpression") && !parent.computed
  if (!isKey) return undefined
  const key = /^\w+$/.test(name) ? name : JSON.stringify(name)
  return [replace(node, parent.type === "Property" && parent.shorthand ? `${key}: ${sourceText(node)}` : key)]
}
