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
      return enclosingFunction(holder) ?? moduleOf(holder).tree.program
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

/** What most identifiers are part of. None of these declares or assigns one. */
const READERS = new Set([
  "MemberExpression",
  "CallExpression",
  "BinaryExpression",
  "TemplateLiteral",
  "UnaryExpression",
])

function isPlainRead(identifier: Node): boolean {
  return READERS.has((identifier.parent as Node).type)
}

function add(identifier: Identifier, variable: Variable, declares: boolean): void {
  notesOn(identifier).variable = variable
  if (declares && !variable.declaration) variable.declaration = identifier
  else if (declares || (!isPlainRead(identifier) && isWritten(patternAround(identifier))))
    variable.writes.push(identifier)
  else variable.reads.push(identifier)
}

function blank(): Variable {
  return { declaration: undefined, reads: [], writes: [] }
}

/** Sorts one statement's identifiers of one name into variables. Those of the whole module go to `outer`, if given. */
function resolve(identifiers: readonly Identifier[], outer?: Variable): void {
  const scopes = identifiers.map((each) => (isPlainRead(each) ? undefined : declaredScope(patternAround(each))))
  const locals = scopes.filter((scope): scope is Node => !!scope?.parent)
  for (let index = 0; index < locals.length; index++) notesOn(locals[index] as Node).variable ??= blank()
  for (let index = 0; index < identifiers.length; index++) {
    const identifier = identifiers[index] as Identifier
    let scope: Node | null | undefined = locals.length > 0 ? (scopes[index] ?? identifier.parent) : undefined
    while (scope && !notesOn(scope).variable) scope = scope.parent
    const variable = scope ? notesOn(scope).variable : outer
    if (variable) add(identifier, variable, scopes[index] !== undefined)
  }
  for (let index = 0; index < locals.length; index++) notesOn(locals[index] as Node).variable = undefined
}

/** Names that no rule asks about cost nothing, and a local one costs only its own statement. */
export function variableOf(identifier: Identifier): Variable {
  const notes = notesOn(identifier)
  if (notes.variable) return notes.variable
  resolve(notes.namesakes ?? [])
  if (notes.variable) return notes.variable
  const { name } = identifier
  const outer = blank()
  for (const { identifiers } of moduleOf(identifier).tree.naming(name))
    resolve(identifiers.get(name)?.filter((each) => !notesOn(each).variable) ?? [], outer)
  return notes.variable ?? outer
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
