import type { Module } from "./module.ts"
import { assignmentTo, bare, enclosingFunction, holderOf, keyOf, literalText, type Node, type Of } from "./nodes.ts"
import { globalReads } from "./scope.ts"

export interface Export {
  name: string
  /** Where the module says so. */
  at: Node
  value: Node
}

export function exportName(node: Node): string {
  return node.type === "Identifier" ? node.name : (literalText(node) ?? "")
}

function declared(declaration: Node): Export[] {
  if ("declare" in declaration && declaration.declare) return []
  const ids = declaration.type === "VariableDeclaration" ? declaration.declarations.map(({ id }) => id) : []
  const { type } = declaration
  if (type === "FunctionDeclaration" || type === "ClassDeclaration" || type === "TSEnumDeclaration") {
    if (declaration.id) ids.push(declaration.id)
  }
  return ids.flatMap((id) => (id.type === "Identifier" ? [{ name: id.name, at: id, value: id }] : []))
}

function named(module: Module, statement: Of<"ExportNamedDeclaration">): Export[] {
  if (statement.exportKind === "type") return []
  if (statement.declaration) return declared(statement.declaration)
  const source = statement.source && module.host.resolve(module, statement.source.value)
  return statement.specifiers.flatMap((specifier) => {
    if (specifier.exportKind === "type") return []
    const value = statement.source
      ? source && exportsOf(source).get(exportName(specifier.local))?.value
      : specifier.local
    return [{ name: exportName(specifier.exported), at: specifier, value: value ?? specifier }]
  })
}

function exportedBy(module: Module, statement: Node): Export[] {
  switch (statement.type) {
    case "ExportNamedDeclaration":
      return named(module, statement)
    case "ExportDefaultDeclaration":
      return [{ name: "default", at: statement, value: statement.declaration }]
    case "ExportAllDeclaration": {
      if (statement.exportKind === "type") return []
      if (statement.exported) return [{ name: exportName(statement.exported), at: statement, value: statement }]
      const source = module.host.resolve(module, statement.source.value)
      const all = source ? [...exportsOf(source).values()] : [{ name: "*", value: statement }]
      return all.filter(({ name }) => name !== "default").map((each) => ({ ...each, at: statement }))
    }
    default:
      return []
  }
}

function commonJsExports(module: Module): Export[] {
  if (!module.text.includes("module.exports")) return []
  return globalReads(module, "module").flatMap((identifier) => {
    const member = holderOf(identifier)
    const assignment = member && keyOf(member) === "exports" && !enclosingFunction(member) && assignmentTo(member)
    return assignment ? [{ name: "default", at: member, value: bare(assignment.right) }] : []
  })
}

const known = new WeakMap<Module, Map<string, Export>>()

/** What a module exports at run time. The name `*` stands for what it re-exports from a package. */
export function exportsOf(module: Module): Map<string, Export> {
  let exports = known.get(module)
  if (exports) return exports
  known.set(module, (exports = new Map()))
  const all = [
    ...(module.tree?.program.body ?? []).flatMap((statement) => exportedBy(module, statement)),
    ...commonJsExports(module),
  ]
  for (const each of all) {
    if (!exports.has(each.name) || each.at.type !== "ExportAllDeclaration") exports.set(each.name, each)
  }
  return exports
}
