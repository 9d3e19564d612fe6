// The native parser recurses, and takes the process with it when its stack overflows.
import { createRequire } from "node:module"
import { pathToFileURL } from "node:url"
import type { ParserOptions } from "oxc-parser"
import type { Source } from "../rule.ts"

const MAX_BRACKETS = 2000
/** The shortest chain that overflows, `a=a=…`, is longer than this. */
const SAFE_RUN = 8000
const ELSE = /\s*else\b/y
const DECLARATION = /[ \t]*(const|let|var|function|class|export|import|return|case|type|interface) /y

/** It has less stack than any thread of lint. */
const TRIAL = `
new (require("node:worker_threads").Worker)(
  'const [parser, ...job] = require("node:worker_threads").workerData; import(parser).then((oxc) => oxc.parseSync(...job))',
  { eval: true, workerData: JSON.parse(require("node:fs").readFileSync(0, "utf8")), resourceLimits: { stackSizeMb: 6 } },
)`

function hasManyBrackets(text: string): boolean {
  let count = 0
  for (const bracket of "([{") {
    for (let at = text.indexOf(bracket); at >= 0; at = text.indexOf(bracket, at + 1))
      if (++count > MAX_BRACKETS) return true
  }
  return false
}

function startsAt(pattern: RegExp, text: string, index: number): boolean {
  pattern.lastIndex = index
  return pattern.test(text)
}

/** A run is the characters of all constructs that are open at one place. Strings and comments are taken for code. */
function measured(text: string): { brackets: number; run: number } {
  const most = { brackets: 0, run: 0 }
  const outer: number[] = []
  let base = 0
  let run = 0
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index)
    if (code === 40 || code === 91 || code === 123) {
      if (outer.push(base) > most.brackets) most.brackets = outer.length
      base = ++run
    } else if (code === 41 || code === 93 || code === 125) {
      run = base + 1
      base = outer.pop() ?? 0
    } else if (code === 44 || (code === 59 && !startsAt(ELSE, text, index + 1))) run = base
    else if (code === 10 && run - base > 100 && startsAt(DECLARATION, text, index + 1)) run = base
    else if (code > 32) run++
    if (run > most.run) most.run = run
  }
  return most
}

function crashesParser({ path, text }: Source, options: ParserOptions): boolean {
  const { spawnSync } = process.getBuiltinModule("node:child_process")
  const parser = pathToFileURL(createRequire(import.meta.url).resolve("oxc-parser")).href
  const input = JSON.stringify([parser, path, text, options])
  const { status, error } = spawnSync(process.execPath, ["--eval", TRIAL], {
    input,
    stdio: ["pipe", "ignore", "ignore"],
  })
  // JavaScript's own failures end with 1.
  return !error && status !== 0 && status !== 1
}

/** Why the file is too deep to parse, if it is. A long run may be a chain or a string, so another process tries it. */
export function nestingFault(source: Source, options: ParserOptions): string | undefined {
  const { text } = source
  if (text.length <= MAX_BRACKETS || (text.length <= SAFE_RUN && !hasManyBrackets(text))) return undefined
  const { brackets, run } = measured(text)
  if (brackets > MAX_BRACKETS) return `It nests more than ${MAX_BRACKETS} levels deep`
  return run > SAFE_RUN && crashesParser(source, options) ? "It has a chain that is too long to parse" : undefined
}
