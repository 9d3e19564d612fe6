// Follows a parameter forward to every place where it, or a part of it, is used.
import { gather } from "./gather.ts"
import {
  assignmentTo,
  bare,
  type Call,
  callOf,
  dressed,
  type Fn,
  holderOf,
  keyOf,
  literalText,
  type Node,
} from "./nodes.ts"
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
}

const MAX_STEPS = 40

function start(path: string): Trail {
  return { path, shared: false, via: [], under: undefined }
}

function moved({ shared, via }: Trail, path: string, under: string | undefined): Trail {
  return { path, shared, via, under }
}

function into(trail: Trail, key: string | undefined): Trail | undefined {
  if (key === undefined) return undefined
  if (trail.under === undefined) return moved(trail, `${trail.path}.${key}`, undefined)
  return trail.under === key ? moved(trail, trail.path, undefined) : undefined
}

class Tracker {
  readonly uses: Use[] = []
  readonly #seen = new Map<Node, Trail[]>()

  /** A helper that calls itself with a part of its argument would give endless paths. */
  #isNew(node: Node, trail: Trail): boolean {
    const seen = this.#seen.get(node)
    if (!seen) this.#seen.set(node, [trail])
    else if (seen.length > 3 || seen.some(({ path, under }) => path === trail.path && under === trail.under))
      return false
    else seen.push(trail)
    return true
  }

  #record(node: Node, { path, shared, via, under }: Trail): void {
    if (under === undefined) this.uses.push({ node, path, shared, via })
  }

  bind(pattern: Node | undefined, trail: Trail, steps: number): void {
    if (!pattern || !this.#isNew(pattern, trail)) return
    if (pattern.type === "Identifier") {
      const { reads, writes } = variableOf(pattern)
      const onward = writes.length > 0 ? { ...trail, shared: true } : trail
      for (const read of reads) this.follow(read, onward, steps)
    } else if (pattern.type === "AssignmentPattern") this.bind(pattern.left, trail, steps)
    else if (pattern.type === "ObjectPattern") {
      for (const property of pattern.properties) {
        const inner = into(trail, keyOf(property))
        if (!inner || property.type !== "Property") continue
        this.#record(property, inner)
        this.bind(property.value, inner, steps)
      }
    }
  }

  follow(node: Node, trail: Trail | undefined, taken: number): void {
    if (!trail || taken > MAX_STEPS) return
    this.#record(node, trail)
    const steps = taken + 1
    const self = dressed(node)
    const holder = self.parent
    switch (holder?.type) {
      case "MemberExpression":
        if (holder.object === self) this.follow(holder, into(trail, keyOf(holder)), steps)
        return
      case "CallExpression":
        return holder.callee === self
          ? this.follow(holder, into(trail, "()"), steps)
          : this.#enter(holder, self, trail, steps)
      case "VariableDeclarator":
        return this.bind(holder.id, trail, steps)
      case "AwaitExpression":
        return this.follow(holder, trail, steps)
      case "LogicalExpression":
        if (holder.operator !== "&&" || holder.right === self) this.follow(holder, trail, steps)
        return
      case "ConditionalExpression":
        if (holder.test !== self) this.follow(holder, trail, steps)
        return
      case "ForOfStatement":
        if (holder.left.type === "VariableDeclaration" && !trail.under)
          this.bind(holder.left.declarations[0]?.id, into(trail, "[]") ?? trail, steps)
        return
      case "Property": {
        const key = holder.value === self && !trail.under && keyOf(holder)
        if (key && holder.parent) this.follow(holder.parent, moved(trail, trail.path, key), steps)
      }
    }
  }

  #enter(call: Call, argument: Node, { path, shared, via, under }: Trail, steps: number): void {
    const callee = bare(call.callee)
    const functions = functionsOf(callee)
    if (functions.length === 0) return
    const hasOtherCallers = shared || callee.type !== "Identifier" || variableOf(callee).reads.length > 1
    const inside = { path, shared: hasOtherCallers, via: [...via, call], under }
    const position = (call.arguments as Node[]).indexOf(argument)
    for (const fn of functions) this.bind(fn.params[position], inside, steps)
  }
}

/** The uses of the functions' first two parameters, under these paths. One without a path is not followed. */
export function usesOf(functions: readonly Fn[], first: string | undefined, second?: string): Use[] {
  let tracker: Tracker | undefined
  for (const { params } of functions) {
    if (first && params[0]) (tracker ??= new Tracker()).bind(params[0], start(first), 0)
    if (second && params[1]) (tracker ??= new Tracker()).bind(params[1], start(second), 0)
  }
  return tracker?.uses ?? []
}

/** Where the value of an expression goes, under the path `name`. */
export function usesFrom(expression: Node, name: string): Use[] {
  const tracker = new Tracker()
  tracker.follow(expression, start(name), 0)
  return tracker.uses
}

/** The uses at or below `prefix`, with `name` in its place. */
export function usesBelow(uses: readonly Use[], prefix: string, name: string): Use[] {
  return uses
    .filter(({ path }) => (path[prefix.length] ?? ".") === "." && path.startsWith(prefix))
    .map(({ node, path, shared, via }) => ({ node, path: name + path.slice(prefix.length), shared, via }))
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
  return gather(valuesOf(list), (value): Node[] => {
    if (value.type === "NewExpression" && originOf(value.callee) === "global:Set") {
      return gather(value.arguments, (argument) => itemsOf(argument, depth + 1))
    }
    if (value.type !== "ArrayExpression") return []
    return gather(value.elements, (item) =>
      item?.type === "SpreadElement" ? itemsOf(item.argument, depth + 1) : item ? valuesOf(item) : [],
    )
  })
}

export interface Named {
  name: string
  at: Node
}

export function namesIn(nodes: readonly Node[]): Named[] {
  return gather(nodes, (at) => {
    const name = literalText(at)
    return name === undefined ? [] : [{ name, at }]
  })
}

function counterparts(node: Node): Node[] {
  const holder = holderOf(node)
  if (holder?.type === "BinaryExpression" && /^[!=]==?$/.test(holder.operator)) {
    return valuesOf(holder.left === dressed(node) ? holder.right : holder.left)
  }
  if (holder?.type === "SwitchStatement") return gather(holder.cases, ({ test }) => (test ? valuesOf(test) : []))
  const method = holder?.type === "CallExpression" && !callOf(node) ? bare(holder.callee) : undefined
  return method?.type === "MemberExpression" && /^(includes|has)$/.test(keyOf(method) ?? "")
    ? itemsOf(method.object)
    : []
}

/** The strings that the value at `path` is compared with: by `===`, `switch`, `includes` or `has`. */
export function comparedWith(uses: readonly Use[], path: string): Named[] {
  const lowered = `${path}.toLowerCase.()`
  const compared = uses.filter((use) => use.path === path || use.path === lowered)
  return namesIn([...new Set(gather(compared, ({ node }) => counterparts(node)))])
}
