import { existsSync } from "node:fs"
import path from "node:path"
import { userFolder } from "./folders.ts"
import { isProgram, onPath, programName } from "./programs.ts"
import { runProgram, type Scope } from "./run-program.ts"

/** A program that searches the project's files: not those that git ignores, and not through links. */
interface Searcher {
  program: string
  list: string[]
  /** `name` is a glob that may spare it from reading other files. */
  count(pattern: string, name?: string): string[]
  lines(pattern: string, files: string[], wanted: number): string[]
}

function ripgrep(program: string, inRepository: boolean): Searcher {
  // A glob that selects files would override .gitignore, so only excluding ones are given.
  const always = ["--no-config", "--null", "--no-messages", "--hidden", "--glob=!.git", "--path-separator=/"]
  if (!inRepository) always.push("--no-require-git", "--no-ignore-parent", "--glob=!node_modules")
  // --crlf slows a search down, and matters only to `$`.
  const search = (pattern: string, ...args: string[]): string[] => [
    ...always,
    ...(pattern.includes("$") ? ["--crlf"] : []),
    "--with-filename",
    `--regexp=${pattern}`,
    ...args,
  ]
  const shortened = ["--line-number", "--max-columns=1000", "--max-columns-preview"]
  return {
    program,
    list: [...always, "--files"],
    count: (pattern, name) =>
      search(pattern, "--count", ...(name ? [`--type-add=wanted:${name}`, "--type=wanted"] : []), "./"),
    lines: (pattern, files, wanted) =>
      search(pattern, ...shortened, `--max-count=${wanted}`, ...files.map((file) => `./${file}`)),
  }
}

function gitGrep(program: string, inRepository: boolean): Searcher {
  const always = ["grep", inRepository ? "--untracked" : "--no-index", "--exclude-standard", "-z"]
  always.push("--no-color", "--no-full-name", "--no-column", "--no-line-number", "--no-recurse-submodules")
  const everywhere = ["--", ".", ...(inRepository ? [] : [":!node_modules/", ":!*/node_modules/*"])]
  const search = (pattern: string, ...args: string[]): string[] => [...always, "-IPe", `(*ANYCRLF)${pattern}`, ...args]
  return {
    program,
    list: [...always, "--files-without-match", "--invert-match", "-e", "", ...everywhere],
    count: (pattern) => search(pattern, "--count", ...everywhere),
    lines: (pattern, files) => search(pattern, "--line-number", "--", ...files.map((file) => `:(literal)${file}`)),
  }
}

function searcherFor({ root }: Scope): Searcher {
  const inRepository = existsSync(path.join(root, ".git"))
  const downloaded = path.join(userFolder("cache"), "opencode", "bin", programName("rg"))
  const rg = onPath("rg", process.env)[0] ?? [downloaded].find(isProgram)
  if (rg) return ripgrep(rg, inRepository)
  const [git] = onPath("git", process.env)
  if (git) return gitGrep(git, inRepository)
  throw new Error("Neither ripgrep nor git is installed. Call the grep tool, which downloads ripgrep, and try again.")
}

async function run(
  scope: Scope,
  argsFor: (searcher: Searcher) => string[],
  separator: string,
  onRecord: (record: string) => void,
): Promise<void> {
  const searcher = searcherFor(scope)
  const { directory: cwd, signal } = scope
  const call = { program: searcher.program, args: argsFor(searcher), cwd, signal, separator, onRecord }
  const { code, complaint } = await runProgram(call)
  // 1 means no match. ripgrep exits with 2, and says nothing, when some file could not be read.
  if (code === null || (code > 1 && complaint)) throw new Error(complaint || "The search was stopped.")
}

export async function listFiles(scope: Scope): Promise<string[]> {
  const files: string[] = []
  await run(
    scope,
    ({ list }) => list,
    "\0",
    (file) => files.push(file),
  )
  return files
}

/** Gives each line of a search's output as the file and what is said of it. */
export function search(
  scope: Scope,
  argsFor: (searcher: Searcher) => string[],
  onLine: (file: string, text: string) => void,
): Promise<void> {
  let nameSoFar = ""
  return run(scope, argsFor, "\n", (record) => {
    const line = nameSoFar + record
    const end = line.indexOf("\0")
    // With no NUL yet, the line break was part of the file's name.
    nameSoFar = end < 0 ? `${line}\n` : ""
    if (end >= 0) onLine(line.slice(line.startsWith("./") ? 2 : 0, end), line.slice(end + 1))
  })
}
