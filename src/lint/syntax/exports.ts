import { gather } from "./gather.ts"
import type { Module } from "./module.ts"
import { assignmentTo, bare, enclosingFunction, holderOf, keyOf, literalText, type Node, type Of } from "./nodes.ts"
import { globalReads } from "./scope.ts"
import type { Statement } from "./statement.ts"

export interface Export {
  name: string
  /** Where the module says so. */
  at: Node
  value: Node
}

const ERASED = /export\s+(type|declare|default\s+interface)\b/y
const STAR = /\bexport\s*\*/

export function exportName(node: Node): string {
  return node.type === "Identifier" ? node.name : (literalText(node) ?? "")
}

function isErased({ text }: Module, statement: Node): boolean {
  ERASED.lastIndex = statement.start
  return ERASED.test(text)
}

function declared(declaration: Node): Export[] {
  const ids = declaration.type === "VariableDeclaration" ? declaration.declarations.map(({ id }) => id) : []
  const { type } = declaration
  if (type === "FunctionDeclaration" || type === "ClassDeclaration" || type === "TSEnumDeclaration") {
    if (declaration.id) ids.push(declaration.id)
  }
  return gather(ids, (id) => (id.type === "Identifier" ? [{ name: id.name, at: id, value: id }] : []))
}

function named(module: Module, statement: Of<"ExportNamedDeclaration">): Export[] {
  if (statement.declaration) return declared(statement.declaration)
  const { source } = statement
  // Only `type` can stand before a name.
  return statement.specifiers
    .filter((specifier) => specifier.local.start === specifier.start)
    .map((at) => {
      const name = exportName(at.exported)
      if (!source) return { name, at, value: at.local }
      // An index file passes on many names, and only those that are asked for need their modules parsed.
      return {
        name,
        at,
        get value(): Node {
          return importedValue(module, source.value, exportName(at.local)) ?? at
        },
      }
    })
}

function exportedBy(module: Module, statement: Node): Export[] {
  switch (statement.type) {
    case "ExportNamedDeclaration":
      return named(module, statement)
    case "ExportDefaultDeclaration":
      return [{ name: "default", at: statement, value: statement.declaration }]
    case "ExportAllDeclaration":
      return statement.exported ? [{ name: exportName(statement.exported), at: statement, value: statement }] : []
    default:
      return []
  }
}

function commonJsExports(module: Module): Export[] {
  if (!module.text.includes("module.exports")) return []
  return gather(globalReads(module, "module"), (identifier) => {
    const member = holderOf(identifier)
    const assignment = member && keyOf(member) === "exports" && !enclosingFunction(member) && assignmentTo(member)
    return assignment ? [{ name: "default", at: member, value: bare(assignment.right) }] : []
  })
}

function exportsIn(module: Module, statements: readonly Statement[]): Export[] {
  return gather(statements, ({ node }) => (isErased(module, node) ? [] : exportedBy(module, node)))
}

function ownExports(module: Module): Map<string, Export> {
  if (module.ownExports) return module.ownExports
  const exports = (module.ownExports = new Map<string, Export>())
  for (const each of exportsIn(module, module.tree.holding("export"))) exports.set(each.name, each)
  for (const each of commonJsExports(module)) exports.set(each.name, each)
  return exports
}

function starExports(module: Module): Of<"ExportAllDeclaration">[] {
  return gather(STAR.test(module.text) ? module.tree.holding("export") : [], ({ node }) =>
    node.type === "ExportAllDeclaration" && !node.exported && !isErased(module, node) ? node : [],
  )
}

function ownValue(module: Module, name: string): Node | undefined {
  if (name === "default" || !module.tree.maySearch()) return ownExports(module).get(name)?.value
  return exportsIn(module, module.tree.holding(name)).findLast((each) => each.name === name)?.value
}

/** The lookups under way, since modules may pass a name on in a circle. */
const pending: { module: Module; name: string }[] = []

function exportedValue(module: Module, name: string): Node | undefined {
  if (pending.some((other) => other.module === module && other.name === name)) return undefined
  pending.push({ module, name })
  try {
    if (name === "default") return ownValue(module, name)
    const reached = new Set([module])
    for (const each of reached) {
      if (!each.text.includes(name) && !STAR.test(each.text)) continue
      const value = ownValue(each, name)
      if (value) return value
      for (const { source } of starExports(each)) reached.add(each.host.resolve(each, source.value) ?? module)
    }
    return undefined
  } finally {
    pending.pop()
  }
}

/** What a module gets when it imports a name from a file of its project. */
export function importedValue(module: Module, specifier: string, name: string): Node | undefined {
  const source = module.host.resolve(module, specifier)
  return source && exportedValue(source, name)
}

/** What a module exports at run time. The name `*` stands for what it re-exports from a package. */
export function exportsOf(module: Module): Map<string, Export> {
  if (module.allExports) return module.allExports
  const stars = starExports(module)
  const exports = (module.allExports = stars.length > 0 ? new Map(ownExports(module)) : ownExports(module))
  for (const at of stars) {
    const source = module.host.resolve(module, at.source.value)
    for (const { name, value } of source ? [...exportsOf(source).values()] : [{ name: "*", value: at }]) {
      if (name !== "default" && !exports.has(name)) exports.set(name, { name, at, value })
    }
  }
  return exports
}
