// The one pass over a top-level statement. Everything else starts from what it gathers.
import { visitorKeys } from "oxc-parser"
import type { Identifier, Node, Of } from "./nodes.ts"
import { notesOn } from "./notes.ts"

const TYPE_KEYS = /^(typeAnnotation|typeArguments|typeParameters|returnType|superTypeArguments|implements)$/
const TYPE_DECLARATIONS = /^(TSInterfaceDeclaration|TSTypeAliasDeclaration|TSDeclareFunction)$/
const OWN = /^(Call|New)Expression$|^(Return|Throw|Break|While|ForOf)Statement$/
const FUNCTION = /^(ArrowFunctionExpression|FunctionExpression|FunctionDeclaration)$/
const KEYED = /^(Property|PropertyDefinition|MethodDefinition)$/

interface Kind {
  keys: string[]
  role: "function" | "own" | "keyed" | "tagged" | undefined
}

const kinds = new Map<string, Kind>()

function kindOf(type: string): Kind {
  const all = TYPE_DECLARATIONS.test(type) ? [] : (visitorKeys[type] ?? [])
  const keys = KEYED.test(type) ? ["value"] : /^(Im|Ex)portSpecifier$/.test(type) ? ["local"] : all
  const role = FUNCTION.test(type) ? "function" : OWN.test(type) ? "own" : KEYED.test(type) ? "keyed" : undefined
  const kind: Kind = {
    keys: keys.filter((key) => !TYPE_KEYS.test(key)),
    role: type === "TaggedTemplateExpression" ? "tagged" : role,
  }
  kinds.set(type, kind)
  return kind
}

/** A long chain such as `a + b + …` nests without brackets. Its depths are left for later, to spare the stack. */
const MAX_DEPTH = 500

/** Making one sets each node's `parent` and each function's own nodes. Types are passed over. */
export class Statement {
  readonly node: Node
  /** The declarations of, and references to, each name. */
  readonly identifiers = new Map<string, Identifier[]>()
  readonly taggedTemplates: Of<"TaggedTemplateExpression">[] = []
  readonly #later: [node: Node, parent: Node, own: Node[]][] = []

  constructor(node: Node, program: Node) {
    this.node = node
    this.#visit(node, program, [], 0)
    for (let next; (next = this.#later.pop());) this.#visit(...next, 0)
  }

  // Most of this runs before V8 has optimised it, where `for…of` costs several times a counted loop.
  #visit(node: Node, parent: Node, own: Node[], depth: number): void {
    if (depth++ > MAX_DEPTH) return void this.#later.push([node, parent, own])
    node.parent = parent
    const { type } = node
    if (type === "Identifier") {
      let same = this.identifiers.get(node.name)
      if (same) same.push(node)
      else this.identifiers.set(node.name, (same = [node]))
      notesOn(node).namesakes = same
      return
    }
    if (type === "MemberExpression") {
      this.#visit(node.object, node, own, depth)
      return this.#visitName(node.property, node, own, depth)
    }
    const { keys, role } = kinds.get(type) ?? kindOf(type)
    if (role === "own") own.push(node)
    else if (role === "function") notesOn(node).own = own = []
    else if (role === "tagged") this.taggedTemplates.push(node as Of<"TaggedTemplateExpression">)
    else if (role === "keyed") this.#visitName((node as Of<"Property">).key, node as Of<"Property">, own, depth)
    for (let index = 0; index < keys.length; index++) {
      const child = (node as unknown as Record<string, Node | (Node | null)[] | null>)[keys[index] as string]
      if (!child) continue
      if (!Array.isArray(child)) this.#visit(child, node, own, depth)
      else for (let at = 0; at < child.length; at++) if (child[at]) this.#visit(child[at] as Node, node, own, depth)
    }
  }

  /** A key names no variable unless it is computed. */
  #visitName(key: Node, parent: Node & { computed: boolean }, own: Node[], depth: number): void {
    if (parent.computed) this.#visit(key, parent, own, depth)
    else key.parent = parent
  }
}
