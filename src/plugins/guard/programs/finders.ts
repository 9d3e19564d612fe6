import { existsSync } from "node:fs"
import { remove } from "../files/damage.ts"
import { hasWildcard, matchesShellPattern } from "../files/wildcards.ts"
import { Args } from "../shell/args.ts"
import type { Shell } from "../shell/shell.ts"
import { asLines, UNKNOWN } from "../shell/text.ts"
import type { Call, Programs } from "./program.ts"

// What a search would find is told as patterns: `find src -name '*.js'` gives `src/**/*.js`.

/** Tests that few files pass. Most of a project is older than any given age, and is the user's own. */
const NARROWS =
  /^-(?:(?:i?regex|empty|size|newer\w*|perm|links|inum|lname|xtype|samefile) |[acm](?:time|min) [^+]|type l)/
const RUNS = /^-(?:exec|ok)(?:dir)?$/

/** Unlike a shell's wildcards, find enters .git, where these stand for the files that a repository needs. */
const IN_GIT = [
  "objects/pack/pack-1.pack",
  "objects/pack/pack-1.idx",
  "objects",
  "refs",
  "packed-refs",
  "HEAD",
  "index",
  "config",
]

function foundInGit(shell: Shell, start: string, names: string[]): string[] {
  const matched = IN_GIT.filter((file) => names.some((name) => matchesShellPattern(name, file.replace(/.*\//, ""))))
  const isRepository = matched.length > 0 && existsSync(shell.resolve(`${start}/.git`))
  return isRepository ? matched.map((file) => `${start}/.git/${file}`) : []
}

function runOn(shell: Shell, command: string[], found: string[]): string {
  return found.map((file) => shell.fork().call(command.map((word) => word.split("{}").join(file)))).join("")
}

function find({ args, shell }: Call): string {
  const words = args.slice(args.findIndex((arg) => !/^-[HLPEx]$/.test(arg)))
  const firstTest = words.findIndex((word) => /^[-(!]/.test(word))
  const starts = firstTest === 0 || args.length === 0 ? ["."] : words.slice(0, firstTest < 0 ? undefined : firstTest)
  const tests = firstTest < 0 ? [] : words.slice(firstTest)
  const sparesGit = /\.git\b|\/\.\*|-maxdepth 1\b/.test(tests.join(" "))
  let names: string[] = []
  let isNarrowed = false
  let pruned = false
  let output: string | undefined
  const found = (): string[] => {
    const patterns = names.length > 0 ? names : [isNarrowed ? UNKNOWN : "*"]
    return starts.flatMap((start) => [
      ...patterns.map((name) => `${start}/**/${name}`),
      ...(isNarrowed || sparesGit ? [] : foundInGit(shell, start, names)),
    ])
  }
  for (let at = 0; at < tests.length; at++) {
    const test = tests[at] ?? ""
    const isNegated = tests[at - 1] === "!" || tests[at - 1] === "-not"
    if (/^-i?(?:name|path|wholename)$/.test(test)) {
      const pattern = tests[++at] ?? ""
      if (!isNegated) names.push(pattern.replace(/^(?:\.|\*)\//, ""))
    } else if (NARROWS.test(`${test} ${tests[at + 1]}`)) isNarrowed = true
    else if (test === "-prune") pruned = true
    // What comes before `-prune -o` is what the search leaves out.
    else if (test === "-o" && pruned) [names, pruned] = [[], false]
    else if (test === "-delete") {
      for (const file of found()) remove(shell, file, true)
      output ??= ""
    } else if (RUNS.test(test)) {
      const end = tests.findIndex((word, index) => index > at && (word === ";" || word === "+"))
      output = (output ?? "") + runOn(shell, tests.slice(at + 1, end < 0 ? undefined : end), found())
      at = end < 0 ? tests.length : end
      isNarrowed = true
    }
  }
  return output ?? asLines(found())
}

function fd({ args, shell }: Call): string {
  const split = args.findIndex((arg) => /^(?:-[xX]|--exec(?:-batch)?)$/.test(arg))
  const options = new Args(
    split < 0 ? args : args.slice(0, split),
    "-e --extension -t --type -E --exclude -d --max-depth -S --changed-before",
  )
  const [pattern = ".", ...folders] = options.operands
  const literal = pattern.replace(/^\^|\$$|\\/g, "")
  const extension = options.value("-e", "--extension")
  const name = extension
    ? `*.${extension}`
    : /^\.?\*?$/.test(literal)
      ? "*"
      : hasWildcard(literal)
        ? literal
        : `${literal}*`
  const found = (folders.length > 0 ? folders : ["."]).map((folder) => `${folder}/**/${name}`)
  if (split < 0) return asLines(found)
  const command = args.slice(split + 1)
  return runOn(shell, command.some((word) => word.includes("{}")) ? command : [...command, "{}"], found)
}

function list({ args }: Call): string {
  const options = new Args(args, "-I --ignore")
  if (options.operands.length === 0) return options.has("-a", "-A") ? "*\n.*\n" : "*\n"
  const isListed = (operand: string): boolean => options.has("-d") || hasWildcard(operand) || /\.\w+$/.test(operand)
  return asLines(options.operands.map((operand) => (isListed(operand) ? operand : `./${UNKNOWN}`)))
}

export const FINDERS: Programs = {
  "find gfind": find,
  "fd fdfind": fd,
  ls: list,
  "locate mdfind": () => "/**/*\n",
}
