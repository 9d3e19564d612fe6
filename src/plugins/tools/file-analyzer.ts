import path from "node:path"
import picomatch from "picomatch"
import { isSecretFile } from "../secrets/index.ts"
import type { Scope } from "../../platform/run-program.ts"
import { search } from "../../platform/searcher.ts"

interface FileMatches {
  path: string
  matches: number
  first: { line: number; text: string }[]
}

const SAMPLES = 3
const LONGEST_SAMPLE = 200
/** A last part of a glob that ripgrep reads just as picomatch does. */
const PLAIN_NAME = /(?:^|\/)((?:[\w.-]|\*(?!\*))+(?:\{[\w.-]+(?:,[\w.-]+)+\})?)$/

// The cut falls between words: half of a secret would escape the guard's redaction.
function sampleOf(text: string): string {
  const line = text.trim()
  return line.length > LONGEST_SAMPLE ? `${line.slice(0, LONGEST_SAMPLE).replace(/[^\s"'`,;()]*$/, "")}…` : line
}

function selection(scope: Scope, filePattern: string | undefined): { name?: string; has(file: string): boolean } {
  if (!filePattern) return { has: () => true }
  const relative = path.isAbsolute(filePattern) ? path.relative(scope.directory, filePattern) : filePattern
  const glob = relative.replaceAll(path.sep, "/").replace(/\/$/, "/**")
  if (glob.split("/").includes("..")) throw new Error(`filePattern "${filePattern}" is outside the project.`)
  const matches = picomatch(glob, { dot: true })
  const name = glob.startsWith("!") ? undefined : PLAIN_NAME.exec(glob)?.[1]
  if (glob.includes("/")) return { name, has: (file) => matches(file) }
  return { name, has: (file) => matches(file.slice(file.lastIndexOf("/") + 1)) }
}

async function addSamples(scope: Scope, pattern: string, files: FileMatches[]): Promise<void> {
  const samples = new Map(files.map((file) => [file.path, file.first]))
  await search(
    scope,
    ({ lines }) => lines(pattern, [...samples.keys()], SAMPLES),
    (file, text) => {
      const first = samples.get(file)
      if (first && first.length < SAMPLES)
        first.push({ line: Number.parseInt(text), text: sampleOf(text.replace(/^\d+./, "")) })
    },
  )
}

/** Counts first and fetches lines afterwards, so that a pattern that matches everywhere costs little more. */
export async function analyzeFiles(input: { pattern: string; filePattern?: string }, scope: Scope): Promise<object> {
  const selected = selection(scope, input.filePattern)
  const found: FileMatches[] = []
  await search(
    scope,
    ({ count }) => count(input.pattern, selected.name),
    (file, count) => {
      if (!selected.has(file) || isSecretFile(`${scope.directory}/${file}`)) return
      found.push({ path: file, matches: Number(count), first: [] })
    },
  )
  const files = found.sort((a, b) => b.matches - a.matches || (a.path < b.path ? -1 : 1)).slice(0, scope.maxFiles)
  if (files.length > 0) await addSamples(scope, input.pattern, files)
  return {
    matches: found.reduce((sum, file) => sum + file.matches, 0),
    matchingFiles: found.length,
    truncated: files.length < found.length,
    files,
  }
}
