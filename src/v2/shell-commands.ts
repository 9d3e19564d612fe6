// Finds where each simple command of a script starts and ends, which is all that a permission request needs. Every dual
// plugin carries this, and a parser that builds a tree is thirty times the size.
import { unquoted, unreadable, WordReader } from "./shell-words.ts"

export interface SimpleCommand {
  /** As it is written, with its assignments, redirections and here-documents. */
  text: string
  /** Its name and arguments, as they are written. */
  words: string[]
  /** Whether it has neither assignments nor redirections. */
  plain: boolean
}

interface HereDocument {
  operator: string
  delimiter: string
  /** Makes the command that ends the document's line reach to here. */
  extend?(end: number): void
}

const BLANKS = /(?:[ \t]|(?<![(<>])\\\n)*(?:#[^\n]*)?/y
const REDIRECTION = /(?:\d+|\{\w+\})?(?:<<[<-]?|>>|<>|[<>]&|>\||[<>](?!\())|&>>?/y
const ASSIGNMENT = /^[A-Za-z_]\w*(?:\[.*\])?\+?=/s
const RESERVED = /^(?:if|then|elif|else|fi|while|until|do|done|esac|[!{}])$/
const COMPOUND = /\(|(?:[{!]|\[\[|if|while|until|for|select|case|time)[\s(\\]/y

class CommandReader extends WordReader<SimpleCommand> {
  #documents: HereDocument[] = []

  /** Reads commands up to and including `close`, or to the end. */
  list(close?: RegExp): void {
    for (this.#space(); !(close && this.take(close)); this.#space()) {
      if (this.at >= this.text.length) return void ((close || this.#documents.length > 0) && unreadable())
      if (this.take(/;;&?|;[&|]/y)) this.#patterns()
      else if (!this.take(/[;|]|&(?!>)|!(?=\()/y)) this.#command()
    }
  }

  protected substitution(close: RegExp): void {
    const outer = this.#documents.splice(0)
    this.nested(() => this.list(close))
    if (this.#documents.length > 0) unreadable()
    this.#documents = outer
  }

  protected script(text: string): void {
    new CommandReader(text, this.found, this.depth).list()
  }

  protected wordsUntil(close: RegExp): void {
    for (this.#space(); !this.take(close); this.#space()) {
      // In a regular expression, what follows an operator is no comment.
      if (!this.word() && !this.take(/[()<>|&](?!#)/y)) unreadable()
    }
  }

  /** Steps over blanks, comments and line ends, and over the here-documents that start at those. */
  #space(): void {
    while (this.take(BLANKS) !== undefined && this.take(/\n/y))
      for (const document of this.#documents.splice(0)) this.#body(document)
  }

  #next(): string {
    this.take(BLANKS)
    return this.word()
  }

  #body({ operator, delimiter, extend }: HereDocument): void {
    const [start, end, expands] = [this.at, unquoted(delimiter), !/['"]|\\[^\n]/.test(delimiter)]
    for (let lineStart = start; ; lineStart = this.at) {
      const written = this.take(expands ? /[^\n\\]*(?:\\.[^\n\\]*)*/sy : /[^\n]*/y) ?? ""
      const line = written.replaceAll("\\\n", "").replace(operator.endsWith("-") ? /^\t+/ : /^/, "")
      if (line === end) {
        extend?.(this.at)
        this.take(/\n/y)
        const body = this.text.slice(start, lineStart)
        return expands ? new CommandReader(body, this.found, this.depth).enclosed(undefined, "double") : undefined
      }
      // Inside `$(`, bash lets a line such as `EOF)` end the document.
      if ((line.startsWith(end) && line.includes(")") && this.depth > 0) || !this.take(/\n/y)) unreadable()
    }
  }

  /** The patterns in front of a branch of `case`. */
  #patterns(): void {
    this.#space()
    if (this.take(/esac(?![^\s;&|)<>])/y)) return
    this.take(/\(/y)
    this.wordsUntil(/\)/y)
  }

  /** Steps over the `in` of `case` or `for`. */
  #in(): boolean {
    this.#next()
    this.#space()
    return this.take(/in(?=[\s;(])/y) !== undefined
  }

  /** `time` and `coproc` are part of a simple command, but not of a compound one, which this steps up to. */
  #toCompound(argument: RegExp): boolean {
    const start = this.at
    do {
      this.take(BLANKS)
      COMPOUND.lastIndex = this.at
      if (COMPOUND.test(this.text)) return true
    } while (this.take(argument))
    this.at = start
    return false
  }

  /** Reads what follows a word in a command's place, if that word is one of the shell's own. */
  #keyword(word: string): boolean {
    if (word === "time" || word === "coproc") return this.#toCompound(word === "time" ? /-[p-]/y : /\w+/y)
    if (word === "[[") this.wordsUntil(/\]\](?![^\s;&|)<>])/y)
    else if (word === "case" && this.#in()) this.#patterns()
    else if (word === "case") unreadable()
    else if (word === "function") this.#next()
    else if (word === "for" || word === "select") {
      this.take(BLANKS)
      if (!this.arithmetic() && this.#in()) while (this.#next());
    } else return RESERVED.test(word) || this.take(/[ \t]*\([ \t]*\)/y) !== undefined
    return true
  }

  #command(): void {
    if (this.arithmetic()) return
    if (this.take(/\(/y)) return this.nested(() => this.list(/\)/y))
    const [start, place, earlier] = [this.at, this.found.length, this.#documents.length]
    const command: SimpleCommand = { text: "", words: [], plain: true }
    let [end, opensFile] = [start, false]
    for (; ; end = this.at, this.take(BLANKS)) {
      const [from, operator] = [this.at, this.take(REDIRECTION)]
      if (operator) {
        const target = this.#next() || unreadable()
        if (/(?<!<)<<-?$/.test(operator))
          this.#documents.push({ operator, delimiter: /[$`]/.test(target) ? unreadable() : target })
        opensFile ||= !operator.endsWith("&") || !/^\d*-?$/.test(target)
        command.plain = false
        continue
      }
      if (command.words.length === 0 && this.take(/[A-Za-z_]\w*\[/y)) this.enclosed("]", "expansion", "[")
      this.word()
      const word = this.text.slice(from, this.at)
      const joined = word.replaceAll("\\\n", "")
      if (!word) break
      if (from === start && this.#keyword(joined)) return
      if (command.words.length === 0 && ASSIGNMENT.test(joined)) command.plain = false
      else command.words.push(word)
    }
    if (end === start || this.text[this.at] === "(") unreadable()
    const extend = (to: number): void => void (command.text = this.text.slice(start, to))
    extend(end)
    if (this.text[this.at] === "\n") for (const document of this.#documents.slice(earlier)) document.extend = extend
    if (command.words.length > 0 || opensFile) this.found.splice(place, 0, command)
  }
}

/**
 * Each simple command of a script, those in substitutions included. Of a script that cannot be read, it gives the whole
 * text and every stretch that might be a command.
 */
export function simpleCommands(script: string): SimpleCommand[] {
  const found: SimpleCommand[] = []
  try {
    new CommandReader(script, found).list()
    return found
  } catch {
    const stretches = script
      .replaceAll("\\\n", "")
      .split(/[\n;&|(){}`]|(?<![^\s;&|(])(?:if|then|elif|else|while|until|do|!)\s/)
    const texts = new Set([...found.map(({ text }) => text), ...stretches.map((text) => text.trim()), script])
    return [...texts].filter(Boolean).map((text) => ({ text, words: [], plain: false }))
  }
}
