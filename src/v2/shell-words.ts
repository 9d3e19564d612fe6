// Steps over a shell's words: quotes, escapes and expansions. It reports only the scripts that they hold.

/** Outside quotes, between double quotes or in a here-document, and inside `${…}` or arithmetic. */
type Quoting = "none" | "double" | "expansion"

const DEEPEST = 64
/** `((` may have to be read twice. This keeps the work linear however they nest. */
const STEPS_A_CHARACTER = 100

export const unreadable = (): never => {
  throw new SyntaxError("The shell command cannot be read")
}

/** What a word without expansions stands for. */
export const unquoted = (word: string): string =>
  word.replace(
    /\\(.)|'([^']*)'|"((?:[^"\\]|\\.)*)"/gs,
    (_, escaped?: string, single?: string, double = "") =>
      escaped?.replace("\n", "") ?? single ?? double.replace(/\\([$`"\\])|\\\n/g, "$1"),
  )

export abstract class WordReader<Found> {
  protected readonly text: string
  protected readonly found: Found[]
  protected at = 0
  protected depth: number
  #steps = 0

  constructor(text: string, found: Found[], depth = 0) {
    this.text = text
    this.found = found
    this.depth = depth
  }

  /** Reads commands up to and including `close`. */
  protected abstract substitution(close: RegExp): void
  /** Reads the commands of a text that is not this one. */
  protected abstract script(text: string): void
  /** Reads words up to and including `close`. */
  protected abstract wordsUntil(close: RegExp): void

  /** Steps over what a sticky pattern matches here, and gives it. */
  protected take(pattern: RegExp): string | undefined {
    if (++this.#steps > STEPS_A_CHARACTER * (this.text.length + 1)) unreadable()
    pattern.lastIndex = this.at
    const [taken] = pattern.exec(this.text) ?? []
    this.at += taken?.length ?? 0
    return taken
  }

  protected nested(read: () => void): void {
    if (++this.depth > DEEPEST) unreadable()
    read()
    this.depth--
  }

  /** The word that starts here, as it is written. Empty if there is none. */
  protected word(): string {
    const start = this.at
    for (;;) {
      if (this.take(/[<>]\(/y) || (this.at === start && this.take(/=\(/y))) this.substitution(/\)/y)
      else if (this.take(/(?<==)\(/y)) this.nested(() => this.wordsUntil(/\)/y))
      else if (this.at > start && this.take(/(?<=[?*+@!])\(/y)) this.enclosed(")", "expansion", "(")
      else if (/^[ \t\n;&|()<>]?$/.test(this.text.charAt(this.at))) return this.text.slice(start, this.at)
      else this.#piece("none")
    }
  }

  /** Reads up to and including `close`, which each `open` needs one more of. Without one, it reads to the end. */
  protected enclosed(close: string | undefined, quoting: Quoting, open?: string): void {
    this.nested(() => {
      while (this.text[this.at] !== close) {
        if (open && this.text[this.at] === open) {
          this.at++
          this.enclosed(close, quoting, open)
        } else this.#piece(quoting)
      }
      this.at++
    })
  }

  /** Reads `((…))`, unless that turns out to be one subshell inside another. */
  protected arithmetic(): boolean {
    const [start, count] = [this.at, this.found.length]
    if (!this.take(/\(\(/y)) return false
    this.enclosed(")", "expansion", "(")
    if (this.take(/\)/y)) return true
    this.at = start
    this.found.length = count
    return false
  }

  #piece(quoting: Quoting): void {
    // A line continuation can split an operator such as `$(`.
    if (this.at >= this.text.length || this.take(/(?<=[$(<>])\\\n/y)) unreadable()
    if (this.take(/[\w./-]+|\\.|\$\$/sy)) return
    if (this.take(/`/y)) return this.#backticks(quoting)
    if (this.take(/\$(?=\()/y)) {
      if (!this.arithmetic() && this.take(/\(/y)) this.substitution(/\)/y)
      return
    }
    if (this.take(/\$\{(?=[\s|])/y)) return this.substitution(/\}/y)
    if (this.take(/\$\{/y)) return this.enclosed("}", "expansion")
    if (this.take(/\$\[/y)) return this.enclosed("]", "expansion", "[")
    if (quoting === "double") return void this.at++
    if (this.take(/[<>]\(/y)) return this.substitution(/\)/y)
    if (this.take(/"/y)) return this.enclosed('"', "double")
    if (this.take(/\$'/y)) return void (this.take(/[^'\\]*(?:\\.[^'\\]*)*'/sy) ?? unreadable())
    if (!this.take(/'/y)) return void this.at++
    const [start, inside] = [this.at, this.take(/[^']*'/y) ?? unreadable()]
    // Within an expansion, single quotes do not always keep a substitution from running.
    if (quoting === "none" || !/\$\(|`/.test(inside)) return
    this.at = start
    this.enclosed("'", "double")
    if (this.at !== start + inside.length) unreadable()
  }

  #backticks(quoting: Quoting): void {
    const inside = this.take(/[^`\\]*(?:\\.[^`\\]*)*`/sy) ?? unreadable()
    const script = inside.slice(0, -1).replace(quoting === "double" ? /\\([$`\\"])/g : /\\([$`\\])/g, "$1")
    this.nested(() => this.script(script))
  }
}
