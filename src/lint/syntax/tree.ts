// The one pass over a whole tree. Everything else starts from what it gathers.
import { type Program, visitorKeys } from "oxc-parser"
import type { Identifier, Node, Of } from "./nodes.ts"
import { notesOn } from "./notes.ts"

export interface Tree {
  program: Program
  /** The declarations of, and references to, each name. */
  identifiers: Map<string, Identifier[]>
  taggedTemplates: Of<"TaggedTemplateExpression">[]
}

const TYPE_KEYS = /^(typeAnnotation|typeArguments|typeParameters|returnType|superTypeArguments|implements)$/
const TYPE_DECLARATIONS = /^(TSInterfaceDeclaration|TSTypeAliasDeclaration|TSDeclareFunction)$/
const CHILD_KEYS = new Map(
  Object.entries(visitorKeys).map(([type, keys]) => [
    type,
    TYPE_DECLARATIONS.test(type) ? [] : keys.filter((key) => !TYPE_KEYS.test(key)),
  ]),
)

/** Sets each node's `parent` and each function's own nodes. Types are passed over. */
export function indexed(program: Program): Tree {
  const tree: Tree = { program, identifiers: new Map(), taggedTemplates: [] }

  function visit(node: Node, parent: Node, own: Node[]): void {
    node.parent = parent
    switch (node.type) {
      case "Identifier": {
        const same = tree.identifiers.get(node.name)
        return void (same ? same.push(node) : tree.identifiers.set(node.name, [node]))
      }
      case "Literal":
        return
      case "MemberExpression":
        visit(node.object, node, own)
        return visitName(node.property, node.computed, node, own)
      case "Property":
      case "PropertyDefinition":
      case "MethodDefinition":
        visitName(node.key, node.computed, node, own)
        return void (node.value && visit(node.value, node, own))
      case "ImportSpecifier":
      case "ExportSpecifier":
        return visit(node.local, node, own)
      case "ArrowFunctionExpression":
      case "FunctionExpression":
      case "FunctionDeclaration":
        return visitChildren(node, (notesOn(node).own = []))
      case "TaggedTemplateExpression":
        tree.taggedTemplates.push(node)
        break
      case "CallExpression":
      case "NewExpression":
      case "ReturnStatement":
      case "ThrowStatement":
      case "BreakStatement":
      case "WhileStatement":
      case "ForOfStatement":
        own.push(node)
    }
    visitChildren(node, own)
  }

  /** A key names no variable unless it is computed. */
  function visitName(key: Node, computed: boolean, parent: Node, own: Node[]): void {
    if (computed) visit(key, parent, own)
    else key.parent = parent
  }

  function visitChildren(node: Node, own: Node[]): void {
    for (const key of CHILD_KEYS.get(node.type) ?? []) {
      const child = (node as unknown as Record<string, Node | (Node | null)[] | null>)[key]
      if (Array.isArray(child)) {
        for (const item of child) if (item) visit(item, node, own)
      } else if (child) visit(child, node, own)
    }
  }

  visitChildren(program, [])
  return tree
}
