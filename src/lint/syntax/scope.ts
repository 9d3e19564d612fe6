import { type Module, moduleOf } from "./module.ts"
import { dressed, enclosingFunction, type Identifier, isFunction, type Node } from "./nodes.ts"

import { notesOn } from "./notes.ts"

export interface Variable {
  /** Where it is declared. A global has no declaration. */
  declaration: Identifier | undefined
  reads: Identifier[]
  /** Where it is assigned after its declaration. */
  writes: Identifier[]
}

const BLOCKS = new Set([
  "Program",
  "BlockStatement",
  "StaticBlock",
  "SwitchStatement",
  "ForStatement",
  "ForInStatement",
  "ForOfStatement",
  "TSModuleBlock",
])

/** The whole pattern that a name is bound or assigned by: `{ a: [b] }` for `b`. */
function patternAround(identifier: Node): Node {
  let node = dressed(identifier)
  for (let outer = node.parent; outer; outer = node.parent) {
    const binds =
      outer.type === "ArrayPattern" ||
      outer.type === "ObjectPattern" ||
      outer.type === "RestElement" ||
      outer.type === "TSParameterProperty" ||
      (outer.type === "AssignmentPattern" && outer.left === node) ||
      (outer.type === "Property" && outer.value === node && outer.parent?.type === "ObjectPattern")
    if (!binds) break
    node = outer
  }
  return node
}

function blockAround(node: Node): Node {
  while (node.parent && !BLOCKS.has(node.type)) node = node.parent
  return node
}

/** The scope that this identifier declares its name in, if it is a declaration. */
function declaredScope(pattern: Node): Node | undefined {
  const holder = pattern.parent
  if (!holder) return undefined
  if (isFunction(holder) && (holder.params as Node[]).includes(pattern)) return holder
  switch (holder.type) {
    case "VariableDeclarator":
      if (holder.id !== pattern) return undefined
      if (holder.parent?.type !== "VariableDeclaration" || holder.parent.kind !== "var") return blockAround(holder)
      return enclosingFunction(holder) ?? moduleOf(holder).tree?.program
    case "FunctionExpression":
    case "ClassExpression":
      return holder.id === pattern ? holder : undefined
    case "FunctionDeclaration":
    case "ClassDeclaration":
    case "TSEnumDeclaration":
    case "TSImportEqualsDeclaration":
      return holder.id === pattern ? blockAround(holder) : undefined
    case "CatchClause":
      return holder
    case "ImportSpecifier":
    case "ImportDefaultSpecifier":
    case "ImportNamespaceSpecifier":
      return blockAround(holder)
    default:
      return undefined
  }
}

function isWritten(pattern: Node): boolean {
  const holder = pattern.parent
  if (holder?.type === "UpdateExpression") return true
  const assigns =
    holder?.type === "AssignmentExpression" || holder?.type === "ForOfStatement" || holder?.type === "ForInStatement"
  return assigns && holder.left === pattern
}

/** Sorts one name's identifiers into variables. Names that no rule asks about cost nothing. */
function resolveName(module: Module, name: string): void {
  const scopes = new Map<Node, Variable>()
  const references: Identifier[] = []
  for (const identifier of module.identifiers(name)) {
    const scope = declaredScope(patternAround(identifier))
    if (!scope) {
      references.push(identifier)
      continue
    }
    const earlier = scopes.get(scope)
    const variable = earlier ?? { declaration: identifier, reads: [], writes: [] }
    earlier?.writes.push(identifier)
    scopes.set(scope, variable)
    notesOn(identifier).variable = variable
  }
  const global: Variable = { declaration: undefined, reads: [], writes: [] }
  for (const identifier of references) {
    let scope: Node | null | undefined = identifier
    while (scope && !scopes.has(scope)) scope = scope.parent
    const variable = (scope && scopes.get(scope)) ?? global
    variable[isWritten(patternAround(identifier)) ? "writes" : "reads"].push(identifier)
    notesOn(identifier).variable = variable
  }
}

export function variableOf(identifier: Identifier): Variable {
  if (!notesOn(identifier).variable) resolveName(moduleOf(identifier), identifier.name)
  return notesOn(identifier).variable ?? { declaration: undefined, reads: [], writes: [] }
}

/** Where a module reads a name that it does not declare. */
export function globalReads(module: Module, name: string): Identifier[] {
  return module.identifiers(name).filter((identifier) => !variableOf(identifier).declaration)
}

/** Where a module reads a name that it imports. */
export function importedReads(module: Module, name: string): Identifier[] {
  const imported = module.identifiers(name).find((identifier) => identifier.parent?.type.startsWith("Import"))
  return imported ? variableOf(imported).reads : []
}
