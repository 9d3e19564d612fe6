import { UNKNOWN } from "../shell/text.ts"

export type Dialect = "javascript" | "other"

const QUOTED = `"(?:[^"\\\\\\n]|\\\\.)*"|'(?:[^'\\\\\\n]|\\\\.)*'|\`(?:[^\`\\\\]|\\\\.)*\``
const TEXT: Record<Dialect, RegExp> = {
  javascript: new RegExp(`${QUOTED}|//[^\\n]*|/\\*.*?(?:\\*/|$)`, "gs"),
  other: new RegExp(`""".*?(?:"""|$)|'''.*?(?:'''|$)|${QUOTED}|#[^\\n]*`, "gs"),
}
const LONGEST_EXPRESSION = 300
const HOME = /\b(?:Path\.home\(\)|homedir\(\)|Dir\.home|(?:process|Bun)\.env\.HOME|ENV\{HOME\})/
const PIECE = new RegExp(
  `§(\\d+)§|${HOME.source}|\\b(?:tmpdir|gettempdir|mkdtemp\\w*|getcwd|cwd|pwd|listdir|iterdir|scandir|walk|readdirSync)\\b|\\bargv\\[(\\d)\\]|(?<![\\w.])\\$?[A-Za-z_]\\w*(?![\\w(§])`,
  "g",
)
const ITEMS_FOLLOWED = 20
const EACH_ITEM = /(\[[^[\]]{1,300}\]|(?<![\w.])\w{1,60})\.(?:forEach|map|each)\s?[({]\s?[(|]?(\w+)/g
const IMPORT = /\b(?:require|import|__import__)\(§\d+§\)/g
const MODULES = /^\$?(?:os|io|codecs|sys|path|pathlib|fs|process|environ|ENV|File|Dir|Deno|shutil|glob|await|new)$/

/** A script with its comments dropped and each string replaced by `§number§`, so that only code is left to search. */
export class Source {
  readonly code: string
  readonly #strings: string[] = []
  /** What each name was first set to: one expression, or each item of a list. */
  readonly #definitions = new Map<string, string[]>()
  readonly #home: string
  readonly #argv: string[]
  /** The length of the longest list that the current expression has led to. */
  #itemCount = 1

  constructor(text: string, dialect: Dialect, home: string, argv: string[]) {
    this.#home = home
    this.#argv = argv
    const code = text.replaceAll("§", "").replace(TEXT[dialect], (found) => {
      const quote = /^(?:"""|'''|["'`])/.exec(found)?.[0]
      if (!quote) return ""
      const literal = `§${this.#strings.push(found.slice(quote.length, -quote.length).replace(/\\(["'`\\])/g, "$1")) - 1}§`
      return quote === "`" && dialect === "other" ? `system(${literal})` : literal
    })
    // Bun and zx run a command written as $`…`.
    this.code = withoutAliases(code.replace(/\$(§\d+§)/g, "system($1)"))
    for (const [, name = "", value = ""] of this.code.matchAll(
      /(?<![\w.])(\$?\w{1,60})(?: ?=(?![=>])| in | of )(?=([^;\n]{1,300}))/g,
    ))
      if (!this.#definitions.has(name)) this.#definitions.set(name, itemsOf(value))
    for (const [, list = "", name = ""] of this.code.matchAll(EACH_ITEM))
      if (!this.#definitions.has(name)) this.#definitions.set(name, itemsOf(list))
  }

  /** The text of the call's arguments that start at `start`. */
  argumentsAt(start: number): string {
    return untilClosed(this.code.slice(start, start + LONGEST_EXPRESSION), ";")
  }

  /** The expression that ends at `end`, whose method is being called. */
  receiverAt(end: number): string {
    const before = this.code.slice(Math.max(0, end - LONGEST_EXPRESSION), end)
    let depth = 0
    let start = before.length
    for (; start > 0; start--) {
      const letter = before[start - 1] ?? ""
      if (letter === ")") depth++
      else if (letter === "(" ? --depth < 0 : depth === 0 && !/[\w.§$]/.test(letter)) break
    }
    return before.slice(start)
  }

  stringsIn(expression: string): string[] {
    return [...expression.matchAll(/§(\d+)§/g)].map(([, index]) => this.#strings[Number(index)] ?? "")
  }

  /** The paths that an expression builds from strings, the home folder and variables: one for each item of a list. */
  pathsOf(expression: string): string[] {
    this.#itemCount = 1
    const paths = new Set<string>()
    for (let item = 0; item < Math.min(this.#itemCount, ITEMS_FOLLOWED); item++)
      paths.add(this.#pathOf(expression, item))
    return [...paths]
  }

  #pathOf(expression: string, item: number, depth = 0): string {
    const pieces = [...expression.replace(IMPORT, "").matchAll(PIECE)]
      .slice(0, 6)
      .flatMap(([piece, string, argument]) => {
        if (string) return this.#textOf(this.#strings[Number(string)] ?? "")
        if (argument) return this.#argv[Number(argument)] ?? UNKNOWN
        if (HOME.test(piece)) return this.#home
        if (/tmp|temp/.test(piece) && !this.#definitions.has(piece)) return "/tmp/new"
        if (/^(?:getcwd|cwd|pwd|__dirname)$/.test(piece)) return "."
        if (MODULES.test(piece)) return []
        const items = depth < 3 ? this.#definitions.get(piece) : undefined
        this.#itemCount = Math.max(this.#itemCount, items?.length ?? 0)
        const definition = items?.[item] ?? items?.[0]
        return definition ? this.#pathOf(definition, item, depth + 1) || UNKNOWN : UNKNOWN
      })
    // In `somewhere() + "/cache"`, the string is not the start of the path.
    const startsUnseen = pieces[0] === this.stringsIn(expression)[0] && /^[^§]*\+/.test(expression)
    return (startsUnseen ? [UNKNOWN, ...pieces] : pieces).join("/")
  }

  #textOf(string: string): string {
    if (string === "HOME") return this.#home
    return string
      .replace(/^(?:~|[$#]?\{[^}]*home[^}]*\}|\$ENV\{HOME\}|\$HOME)(?=\/|$)/i, this.#home)
      .replace(/[$#]?\{[^}]*\}/g, UNKNOWN)
  }
}

/** After `import rmtree as wipe`, a call of `wipe` is one of `rmtree`. */
function withoutAliases(code: string): string {
  const names = new Map([...code.matchAll(/\b(\w{1,60}) as (\w+)/g)].map(([, name, alias]) => [alias, name]))
  return names.size > 0 ? code.replace(/(?<![\w.])\w+(?=\()/g, (called) => names.get(called) ?? called) : code
}

function untilClosed(code: string, stops: string): string {
  let depth = 0
  for (let at = 0; at < code.length; at++) {
    const letter = code[at] ?? ""
    if ("([{".includes(letter)) depth++
    else if (")]}".includes(letter) ? --depth < 0 : depth === 0 && stops.includes(letter)) return code.slice(0, at)
  }
  return code
}

function itemsOf(value: string): string[] {
  if (!/^\s*(?:\[|\(\s*§\d+§\s*,)/.test(value)) return [firstArgument(value)]
  const items: string[] = []
  for (let rest = untilClosed(value.trimStart().slice(1), ""); rest; rest = rest.slice((items.at(-1) ?? "").length + 1))
    items.push(firstArgument(rest))
  return items
}

export const firstArgument = (code: string): string => untilClosed(code, ",\n")
