import { matchesShellPattern } from "../files/wildcards.ts"

/** Each list of choices was written as `a|b`. docs/guard.md describes the notation. */
export interface CommandPattern {
  programs: string[]
  words: string[][]
  /** Options, which may stand anywhere. */
  required: string[][]
  /** Options or words that must be absent. */
  excluded: string[]
}

const ANY_WORDS = "..."

/** `/usr/bin/python3.12`, `prisma@5` and `mkfs.ext4` go by `python`, `prisma` and `mkfs`. */
export function nameOf(program: string): string {
  const name = program.slice(program.lastIndexOf("/") + 1).toLowerCase()
  return name.replace(
    /(?<=.)@.*|\.(?:exe|cmd)$|(?<=^(?:python|pypy|ruby|perl|php))[\d.]+$|(?<=^mkfs|^newfs|^partclone)[._].*/,
    "",
  )
}

export function parsePattern(text: string): CommandPattern {
  const [programs = "", ...rest] = text.trim().split(/\s+/)
  const choices = (keep: RegExp): string[][] =>
    rest.filter((word) => keep.test(word)).map((word) => word.replace(/^!/, "").split("|"))
  return {
    programs: programs.split("|").map(nameOf),
    words: choices(/^[^-!]/),
    required: choices(/^-/),
    excluded: choices(/^!/).flat(),
  }
}

function matchesArgument(choice: string, arg: string): boolean {
  if (/^-[a-zA-Z]$/.test(choice)) return /^-[a-zA-Z]{1,5}$/.test(arg) && arg.includes(choice.slice(1))
  return (
    matchesShellPattern(choice, arg) ||
    (choice.startsWith("-") && arg.startsWith(`${choice}=`) && !arg.endsWith("=false"))
  )
}

/** Words match in order. Between them may stand options, and a word after an option, which may be its value. */
function matchesWords(words: string[][], args: readonly string[]): boolean {
  let reached = new Set([0])
  for (const [index, arg] of args.entries()) {
    const isOption = arg.startsWith("-")
    const maySkip = isOption || /^-[^=]+$/.test(args[index - 1] ?? "")
    const next = new Set<number>()
    for (const place of reached) {
      const skipsAny = words[place]?.[0] === ANY_WORDS
      const wanted = skipsAny ? place + 1 : place
      if (wanted >= words.length) return true
      if (maySkip || skipsAny) next.add(place)
      if (!isOption && words[wanted]?.some((choice) => matchesShellPattern(choice, arg))) next.add(wanted + 1)
    }
    if (next.size === 0) return false
    reached = next
  }
  return reached.has(words.length)
}

export function matchesCommand({ words, required, excluded }: CommandPattern, args: readonly string[]): boolean {
  const isPresent = (choices: string[]): boolean =>
    args.some((arg) => choices.some((choice) => matchesArgument(choice, arg)))
  return required.every(isPresent) && matchesWords(words, args) && !isPresent(excluded)
}

/** An exception covers the whole command, word for word, so that it allows nothing more than it says. */
export function matchesException(exception: readonly string[], words: readonly string[]): boolean {
  const isOpenEnded = exception.at(-1) === ANY_WORDS
  const fixed = isOpenEnded ? exception.slice(0, -1) : exception
  if (isOpenEnded ? words.length < fixed.length : words.length !== fixed.length) return false
  return fixed.every((wanted, index) => {
    const word = words[index] ?? ""
    return wanted === word || (matchesShellPattern(wanted, word) && !word.split("/").includes(".."))
  })
}
