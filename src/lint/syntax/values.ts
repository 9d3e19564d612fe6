// Follows an expression back to what it may be, through variables, imports, members and calls.
import { gather, gatherDistinct } from "./gather.ts"
import { exportName, importedValue } from "./exports.ts"
import { moduleOf } from "./module.ts"
import {
  assignmentTo,
  bare,
  type Call,
  type Fn,
  holderOf,
  type Identifier,
  isFunction,
  keyOf,
  literalText,
  type Node,
  returnsOf,
} from "./nodes.ts"
import { notesOn } from "./notes.ts"
import { variableOf } from "./scope.ts"

export interface Member {
  key: string
  /** The key as written. */
  at: Node
  value: Node
}

const MAX_DEPTH = 60
const MAX_VALUES = 64
const RETURNS_ITS_ARGUMENT =
  /^(@opencode-ai\/plugin(\/tool)?:tool|@opencode\/plugin(\/promise|\/effect)?:(Plugin\.)?define|global:(Object\.freeze|Promise\.resolve))$/

/** Where a name from outside the project comes from, such as `child_process:exec` or `global:console.log`. */
export function originOf(node: Node, depth = 0): string | undefined {
  const inner = bare(node)
  if (depth > MAX_DEPTH) return undefined
  switch (inner.type) {
    case "Identifier":
      return variableOrigin(inner, depth)
    case "MemberExpression":
      return memberOrigin(inner.object, keyOf(inner), depth)
    case "AwaitExpression":
      return originOf(inner.argument, depth + 1)
    case "ImportExpression":
      return moduleOrigin(inner.source)
    case "CallExpression": {
      const callee = originOf(inner.callee, depth + 1)
      if (callee === "global:require") return moduleOrigin(inner.arguments[0])
      return callee === "util:promisify" && inner.arguments[0] ? originOf(inner.arguments[0], depth + 1) : undefined
    }
    default:
      return undefined
  }
}

function moduleOrigin(source: Node | undefined): string | undefined {
  const specifier = source && literalText(source)
  return specifier && `${specifier.startsWith("node:") ? specifier.slice("node:".length) : specifier}:`
}

function memberOrigin(owner: Node | null | undefined, key: string | undefined, depth: number): string | undefined {
  const origin = owner && key && originOf(owner, depth + 1)
  return origin ? `${origin}${origin.endsWith(":") ? "" : "."}${key}` : undefined
}

function variableOrigin(identifier: Identifier, depth: number): string | undefined {
  const holder = variableOf(identifier).declaration?.parent
  if (!holder) return `global:${identifier.name}`
  if (holder.parent?.type === "ImportDeclaration") {
    return `${moduleOrigin(holder.parent.source)}${holder.type === "ImportSpecifier" ? exportName(holder.imported) : ""}`
  }
  if (holder.type === "VariableDeclarator") return holder.init ? originOf(holder.init, depth + 1) : undefined
  const declarator = holder.parent?.parent
  return declarator?.type === "VariableDeclarator" ? memberOrigin(declarator.init, keyOf(holder), depth) : undefined
}

function imported(specifier: Node, name: string): Node | undefined {
  const { parent } = specifier
  return parent?.type === "ImportDeclaration" ? importedValue(moduleOf(parent), parent.source.value, name) : undefined
}

function memberSources(owner: Node, key: string | undefined): Node[] | undefined {
  if (key === undefined) return undefined
  const sources: Node[] = []
  for (const value of valuesOf(owner)) {
    const source = value.type === "ImportNamespaceSpecifier" ? imported(value, key) : memberOf(value, key)?.value
    if (!source) return undefined
    sources.push(source)
  }
  return sources
}

function variableSources(identifier: Identifier): Node[] | undefined {
  const { declaration, writes } = variableOf(identifier)
  const holder = declaration?.parent
  switch (holder?.type) {
    case "ImportSpecifier":
    case "ImportDefaultSpecifier": {
      const value = imported(holder, holder.type === "ImportSpecifier" ? exportName(holder.imported) : "default")
      return value && [value]
    }
    case "ImportNamespaceSpecifier":
      return [holder]
    case "FunctionDeclaration":
    case "ClassDeclaration":
    case "TSEnumDeclaration":
      return holder.id === declaration ? [holder] : undefined
    case "VariableDeclarator": {
      const assigned = writes.map((write) =>
        assignmentTo(write)?.operator === "=" ? assignmentTo(write)?.right : write.parent,
      )
      const sources = [holder.init, ...assigned].filter((source) => source != null)
      return sources.length > 0 ? sources : undefined
    }
    case "Property": {
      const declarator = holder.parent?.parent
      const init = declarator?.type === "VariableDeclarator" && writes.length === 0 && declarator.init
      return init ? memberSources(init, keyOf(holder)) : undefined
    }
    default:
      return undefined
  }
}

function callSources(call: Call): Node[] | undefined {
  if (RETURNS_ITS_ARGUMENT.test(originOf(call.callee) ?? "")) return call.arguments.slice(0, 1)
  const callees = valuesOf(call.callee)
  if (!callees.every(isFunction) || callees.some((fn) => fn.generator)) return undefined
  const sources = gather(callees, (fn) =>
    gather(returnsOf(fn), valuesOf).map((value) => {
      const declaration = value.type === "Identifier" && variableOf(value).declaration
      return (declaration && call.arguments[(fn.params as Node[]).indexOf(declaration)]) || value
    }),
  )
  return sources.length > 0 ? sources : undefined
}

function sourcesOf(node: Node): Node[] | undefined {
  switch (node.type) {
    case "Identifier":
      return variableSources(node)
    case "MemberExpression":
      return memberSources(node.object, keyOf(node))
    case "CallExpression":
      return callSources(node)
    case "AwaitExpression":
      return [node.argument]
    case "ConditionalExpression":
      return [node.consequent, node.alternate]
    case "LogicalExpression":
      return node.operator === "&&" ? [node.right] : [node.left, node.right]
    case "SequenceExpression":
      return node.expressions.slice(-1)
    default:
      return undefined
  }
}

let depth = 0

/** Each thing that the expression may be. Where the trail ends, the last expression on it stands for the value. */
export function valuesOf(expression: Node): Node[] {
  const node = bare(expression)
  const notes = notesOn(node)
  if (notes.values || depth > MAX_DEPTH) return notes.values ?? [node]
  notes.values = [node]
  depth++
  const sources = sourcesOf(node)
  const found = sources && gatherDistinct(sources, valuesOf)
  depth--
  if (found?.length && found.length <= MAX_VALUES) notes.values = found
  return notes.values
}

export function functionsOf(node: Node | undefined): Fn[] {
  return node ? valuesOf(node).filter(isFunction) : []
}

/** The one string that the expression always is. */
export function textOf(node: Node | undefined): string | undefined {
  const values = node && valuesOf(node)
  return values?.length === 1 ? literalText(values[0] as Node) : undefined
}

/** Members set afterwards, as in `hooks.event = …`. */
function assignedMembers(object: Node): Member[] {
  const holder = holderOf(object)
  if (holder?.type !== "VariableDeclarator" || holder.id.type !== "Identifier") return []
  return gather(variableOf(holder.id).reads, (read) => {
    const member = holderOf(read)
    if (member?.type !== "MemberExpression") return []
    const [key, value] = [keyOf(member), assignmentTo(member)?.right]
    return key !== undefined && value ? [{ key, at: member.property, value }] : []
  })
}

/** The members of an object literal that can be seen, those of its spreads included. */
export function membersOf(object: Node): Member[] {
  if (object.type !== "ObjectExpression") return []
  const notes = notesOn(object)
  if (notes.members) return notes.members
  notes.members = []
  const written = gather(object.properties, (property): Member | Member[] => {
    if (property.type === "SpreadElement") return gather(valuesOf(property.argument), membersOf)
    const key = keyOf(property) ?? textOf(property.key)
    return key === undefined
      ? []
      : { key, at: property.key, value: property.kind === "init" ? property.value : property }
  })
  // Only a spread can bring a member twice.
  const distinct = object.properties.some(({ type }) => type === "SpreadElement") ? [...new Set(written)] : written
  const assigned = assignedMembers(object)
  return (notes.members = assigned.length > 0 ? distinct.concat(assigned) : distinct)
}

export function memberOf(object: Node, key: string): Member | undefined {
  return membersOf(object).findLast((member) => member.key === key)
}

/** Whether the node is an object literal with no spread or computed key, so that a missing member is really missing. */
export function isPlainObject(node: Node): boolean {
  return node.type === "ObjectExpression" && node.properties.every((property) => keyOf(property) !== undefined)
}

export function isNothing(node: Node): boolean {
  if (node.type === "Identifier") return node.name === "undefined"
  return node.type === "ReturnStatement" || (node.type === "Literal" && node.raw === "null")
}

/** Whether the node is written-out data, and so no function. */
export function isData(node: Node): boolean {
  return /^(Literal|TemplateLiteral|ObjectExpression|ArrayExpression|BinaryExpression|TSEnumDeclaration)$/.test(
    node.type,
  )
}
