/** A command's arguments, read the way getopt does. */
export class Args {
  readonly operands: string[] = []
  readonly #options: [name: string, value?: string][] = []

  /** `valued` lists the options that take a value. With `stopAtOperand`, options end at the first operand. */
  constructor(words: readonly string[], valued = "", stopAtOperand = false) {
    const takesValue = (name: string): boolean => ` ${valued} `.includes(` ${name} `)
    let optionsEnded = false
    for (let at = 0; at < words.length; at++) {
      const word = words[at] ?? ""
      if (optionsEnded || word === "-" || !word.startsWith("-")) {
        this.operands.push(word)
        optionsEnded ||= stopAtOperand
      } else if (word === "--") optionsEnded = true
      else if (takesValue(word)) this.#options.push([word, words[++at]])
      else if (word.startsWith("--")) {
        const equals = word.indexOf("=")
        this.#options.push(equals < 0 ? [word] : [word.slice(0, equals), word.slice(equals + 1)])
      } else {
        for (let letter = 1; letter < Math.min(word.length, 32); letter++) {
          const name = `-${word[letter]}`
          this.#options.push(takesValue(name) ? [name, word.slice(letter + 1) || words[++at]] : [name])
          if (takesValue(name)) break
        }
      }
    }
  }

  has(...names: string[]): boolean {
    return this.#options.some(([name]) => names.includes(name))
  }

  values(...names: string[]): string[] {
    return this.#options.flatMap(([name, value]) => (value !== undefined && names.includes(name) ? [value] : []))
  }

  value(...names: string[]): string | undefined {
    return this.values(...names).at(-1)
  }
}
