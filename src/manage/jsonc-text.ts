// jsonc-parser's own `modify` reformats what is around an edit, and can corrupt a list when it removes the last item.
import { createScanner, findNodeAtLocation, type JSONPath, type Node, parseTree } from "jsonc-parser"

export type { JSONPath }

const end = (node: Node): number => node.offset + node.length

/** JSON on one line, spaced as people write it. */
export function inline(value: unknown): string {
  return JSON.stringify(value, null, 1)
    .replace(/\[\n\s*/g, "[")
    .replace(/\n\s*\]/g, "]")
    .replace(/\n\s*/g, " ")
}

/** Edits valid JSONC. Every byte outside the value that is put in or taken out, and its comma, stays. */
export class JsoncText {
  text: string

  constructor(text: string) {
    this.text = text
  }

  /** The value's source, comments inside it included. */
  raw(path: JSONPath): string | undefined {
    const node = this.#find(path)
    return node && this.text.slice(node.offset, end(node))
  }

  /** Sets a value from its source, making the objects on the way to it. */
  set(path: JSONPath, raw: string): void {
    const node = this.#find(path)
    if (node) return this.#splice(node.offset, end(node), raw)
    const member = `${JSON.stringify(path.at(-1))}: ${raw}`
    const parent = this.#find(path.slice(0, -1))
    if (!parent) return this.set(path.slice(0, -1), `{ ${member} }`)
    if (parent.type !== "object") throw new Error(`"${path.slice(0, -1).join(".")}" must be an object`)
    this.#add(parent, member, Infinity)
  }

  /** Puts an item into a list, by default at its end, making the list if there is none. */
  insert(path: JSONPath, raw: string, index = Infinity): void {
    const list = this.#find(path)
    if (list && list.type !== "array") throw new Error(`"${path.join(".")}" must be a list`)
    if (list) return this.#add(list, raw, index)
    const indent = this.#indentOf(this.#find([])?.children?.[0])
    const isLong = path.length === 1 && raw.startsWith("{") && indent
    this.set(path, isLong ? `[${this.#eol}${indent}${indent}${raw}${this.#eol}${indent}]` : `[${raw}]`)
  }

  remove(path: JSONPath): void {
    const node = this.#find(path)
    const item = node?.parent?.type === "property" ? node.parent : node
    if (!item?.parent?.children) return
    const previous = item.parent.children[item.parent.children.indexOf(item) - 1]
    const after = this.#commaAfter(item)
    const before = after === undefined && previous ? this.#commaAfter(previous) : undefined
    if (after !== undefined) this.#splice(after, after + 1, "")
    const [head, tail] = [this.text.slice(0, item.offset), this.text.slice(end(item))]
    const indent = this.#indentOf(item)
    const restOfLine = /^[ \t]*\r?\n/.exec(tail)?.[0]
    if (indent !== undefined && restOfLine)
      this.text = head.slice(0, item.offset - indent.length) + tail.slice(restOfLine.length)
    else if (before !== undefined && indent === undefined) this.text = head.trimEnd() + tail
    else this.text = head + tail.replace(/^[ \t]+/, "")
    if (before !== undefined) this.#splice(before, before + 1, "")
  }

  get #eol(): string {
    return this.text.includes("\r\n") ? "\r\n" : "\n"
  }

  #find(path: JSONPath): Node | undefined {
    let node = parseTree(this.text, [], { allowTrailingComma: true })
    // Of a key that is given twice, the last counts.
    for (const step of path) {
      if (typeof step === "number") node = node && findNodeAtLocation(node, [step])
      else
        node =
          node?.type === "object"
            ? node.children?.findLast((member) => member.children?.[0]?.value === step)?.children?.[1]
            : undefined
    }
    return node
  }

  #splice(from: number, to: number, text: string): void {
    this.text = this.text.slice(0, from) + text + this.text.slice(to)
  }

  /** Undefined when something else comes before the node on its line. */
  #indentOf(node: Node | undefined): string | undefined {
    const start = node ? this.text.lastIndexOf("\n", node.offset) + 1 : 0
    const before = this.text.slice(start, node?.offset)
    return start > 0 && /^[ \t]*$/.test(before) ? before : undefined
  }

  #commaAfter(node: Node): number | undefined {
    const scanner = createScanner(this.text, true)
    scanner.setPosition(end(node))
    scanner.scan()
    return this.text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined
  }

  #add(container: Node, raw: string, index: number): void {
    const items = container.children ?? []
    const [next, last] = [items[index], items.at(-1)]
    const indent = this.#indentOf(next ?? last)
    const gap = indent === undefined ? " " : this.#eol + indent
    if (next) return this.#splice(next.offset, next.offset, `${raw},${gap}`)
    if (!last) return this.#addFirst(container, raw)
    const comma = this.#commaAfter(last)
    const from = comma === undefined ? end(last) : comma + 1
    // A comment at the end of the last item's line stays with that item.
    const remark =
      indent === undefined
        ? ""
        : (/^[ \t]*(\/\/.*|\/\*((?!\*\/).)*\*\/[ \t]*)?(?=\r?\n)/.exec(this.text.slice(from))?.[0] ?? "")
    this.#splice(from, from + remark.length, comma === undefined ? `,${remark}${gap}${raw}` : `${remark}${gap}${raw},`)
  }

  #addFirst(container: Node, raw: string): void {
    const start = container.offset + 1
    const inside = this.text.slice(start, end(container) - 1)
    const closingIndent = /\n([ \t]*)$/.exec(inside)?.[1] ?? (container.parent ? undefined : "")
    if (closingIndent === undefined)
      return this.#splice(start, start, container.type === "object" && !inside ? ` ${raw} ` : raw)
    const unit = this.#indentOf(this.#find([])?.children?.[0]) ?? "  "
    this.#splice(
      start + inside.trimEnd().length,
      end(container) - 1,
      `${this.#eol}${closingIndent}${unit}${raw}${this.#eol}${closingIndent}`,
    )
  }
}
