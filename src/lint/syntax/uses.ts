// Follows a parameter forward to every place where it, or a part of it, is used.
import { assignmentTo, bare, callOf, dressed, type Fn, holderOf, keyOf, literalText, type Node } from "./nodes.ts"
import { variableOf } from "./scope.ts"
import { functionsOf, originOf, valuesOf } from "./values.ts"

export interface Use {
  /** An expression, or the property of a destructuring pattern. */
  node: Node
  /** What it holds, such as `output.args.command`. `()` stands for a call's result and `[]` for an item. */
  path: string
  /** Whether it lies in a helper that other callers may give something else. */
  shared: boolean
  /** The calls that hand it there. */
  via: readonly Node[]
}

interface Trail extends Omit<Use, "node"> {
  /** The key that the value has been put under, as in `helper({ client })`. */
  under: string | undefined
  steps: number
}

const MAX_STEPS = 40

function start(path: string): Trail {
  return { path, shared: false, via: [], under: undefined, steps: 0 }
}

function into(trail: Trail, key: string | undefined): Trail | undefined {
  if (key === undefined) return undefined
  if (trail.under === undefined) return { ...trail, path: `${trail.path}.${key}` }
  return trail.under === key ? { ...trail, under: undefined } : undefined
}

class Tracker {
  readonly uses: Use[] = []
  readonly #seen = new Map<Node, string[]>()

  /** A helper that calls itself with a part of its argument would give endless paths. */
  #isNew(node: Node, trail: Trail): boolean {
    const id = `${trail.under}:${trail.path}`
    const ids = this.#seen.get(node) ?? []
    if (ids.length > 3 || ids.includes(id)) return false
    this.#seen.set(node, [...ids, id])
    return true
  }

  #record(node: Node, { path, shared, via, under }: Trail): void {
    if (under === undefined) this.uses.push({ node, path, shared, via })
  }

  bind(pattern: Node | undefined, trail: Trail): void {
    if (!pattern || !this.#isNew(pattern, trail)) return
    if (pattern.type === "AssignmentPattern") this.bind(pattern.left, trail)
    else if (pattern.type === "Identifier") {
      const { reads, writes } = variableOf(pattern)
      for (const read of reads) this.follow(read, { ...trail, shared: trail.shared || writes.length > 0 })
    } else if (pattern.type === "ObjectPattern") {
      for (const property of pattern.properties) {
        const inner = into(trail, keyOf(property))
        if (!inner || property.type !== "Property") continue
        this.#record(property, inner)
        this.bind(property.value, inner)
      }
    }
  }

  follow(node: Node, from: Trail | undefined): void {
    if (!from || from.steps > MAX_STEPS) return
    this.#record(node, from)
    const trail = { ...from, steps: from.steps + 1 }
    const [self, holder] = [dressed(node), holderOf(node)]
    switch (holder?.type) {
      case "MemberExpression":
        if (holder.object === self) this.follow(holder, into(trail, keyOf(holder)))
        return
      case "VariableDeclarator":
        return this.bind(holder.id, trail)
      case "AwaitExpression":
        return this.follow(holder, trail)
      case "LogicalExpression":
        if (holder.operator !== "&&" || holder.right === self) this.follow(holder, trail)
        return
      case "ConditionalExpression":
        if (holder.test !== self) this.follow(holder, trail)
        return
      case "ForOfStatement":
        if (holder.left.type === "VariableDeclaration" && !trail.under) {
          this.bind(holder.left.declarations[0]?.id, { ...trail, path: `${trail.path}.[]` })
        }
        return
      case "Property":
        if (holder.value === self && holder.parent && !trail.under && keyOf(holder)) {
          this.follow(holder.parent, { ...trail, under: keyOf(holder) })
        }
        return
      case "CallExpression": {
        if (holder.callee === self) return this.follow(holder, into(trail, "()"))
        const callee = bare(holder.callee)
        const functions = functionsOf(callee)
        if (functions.length === 0) return
        const shared = trail.shared || callee.type !== "Identifier" || variableOf(callee).reads.length > 1
        const position = (holder.arguments as Node[]).indexOf(self)
        for (const fn of functions) this.bind(fn.params[position], { ...trail, shared, via: [...trail.via, holder] })
      }
    }
  }
}

/** The uses of the functions' parameters, whose paths start with `names` in turn. */
export function usesOf(functions: readonly Fn[], ...names: string[]): Use[] {
  const tracker = new Tracker()
  for (const fn of functions) {
    for (const [index, path] of names.entries()) tracker.bind(fn.params[index], start(path))
  }
  return tracker.uses
}

/** Where the value of an expression goes, under the path `name`. */
export function usesFrom(expression: Node, name: string): Use[] {
  const tracker = new Tracker()
  tracker.follow(expression, start(name))
  return tracker.uses
}

/** The uses at or below `prefix`, with `name` in its place. */
export function usesBelow(uses: readonly Use[], prefix: string, name: string): Use[] {
  return uses
    .filter(({ path }) => path.startsWith(prefix) && (path[prefix.length] ?? ".") === ".")
    .map((use) => ({ ...use, path: name + use.path.slice(prefix.length) }))
}

/** The key of a use that takes a member, as written: `args` in `input.args` and in `{ args }`. */
export function keyNode({ node }: Use): Node | undefined {
  return node.type === "MemberExpression" ? node.property : node.type === "Property" ? node.key : undefined
}

export function isWrite(use: Use): boolean {
  return assignmentTo(use.node) !== undefined
}

/** Whether the use asks if the value is there: by `?.`, `typeof`, `!`, `&&` or a condition. */
export function isTested({ node }: Use): boolean {
  const holder = holderOf(node)
  if (holder && "optional" in holder && holder.optional) return true
  return /^(UnaryExpression|IfStatement|LogicalExpression|ConditionalExpression)$/.test(holder?.type ?? "")
}

/** The items of an array literal, or of a Set made from one. */
export function itemsOf(list: Node, depth = 0): Node[] {
  if (depth > 4) return []
  return valuesOf(list).flatMap((value): Node[] => {
    if (value.type === "NewExpression" && originOf(value.callee) === "global:Set") {
      return value.arguments.flatMap((argument) => itemsOf(argument, depth + 1))
    }
    if (value.type !== "ArrayExpression") return []
    return value.elements.flatMap((item) =>
      item?.type === "SpreadElement" ? itemsOf(item.argument, depth + 1) : item ? valuesOf(item) : [],
    )
  })
}

export interface Named {
  name: string
  at: Node
}

export function namesIn(nodes: readonly Node[]): Named[] {
  return nodes.flatMap((at) => {
    const name = literalText(at)
    return name === undefined ? [] : [{ name, at }]
  })
}

function counterparts(node: Node): Node[] {
  const holder = holderOf(node)
  if (holder?.type === "BinaryExpression" && /^[!=]==?$/.test(holder.operator)) {
    return valuesOf(holder.left === dressed(node) ? holder.right : holder.left)
  }
  if (holder?.type === "SwitchStatement") return holder.cases.flatMap(({ test }) => (test ? valuesOf(test) : []))
  const method = holder?.type === "CallExpression" && !callOf(node) ? bare(holder.callee) : undefined
  return method?.type === "MemberExpression" && /^(includes|has)$/.test(keyOf(method) ?? "")
    ? itemsOf(method.object)
    : []
}

/** The strings that the value at `path` is compared with: by `===`, `switch`, `includes` or `has`. */
export function comparedWith(uses: readonly Use[], path: string): Named[] {
  const lowered = `${path}.toLowerCase.()`
  const compared = uses.filter((use) => use.path === path || use.path === lowered)
  return namesIn([...new Set(compared.flatMap(({ node }) => counterparts(node)))])
}
