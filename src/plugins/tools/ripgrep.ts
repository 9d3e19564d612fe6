import { existsSync } from "node:fs"
import path from "node:path"
import { userFolder } from "../../platform/folders.ts"
import { runProgram, type Scope } from "./program.ts"

const MISSING = "ripgrep (rg) is not installed. Call the grep tool once, which downloads it, and try again."

// A glob that selects files would override .gitignore, so only excluding ones are given.
const ALWAYS = ["--no-config", "--null", "--no-messages", "--hidden", "--crlf", "--glob=!.git", "--path-separator=/"]
const WITHOUT_GIT = ["--no-require-git", "--no-ignore-parent", "--glob=!node_modules"]

/** Runs ripgrep over the project's files: not those that git ignores, and not through links. */
async function ripgrep(
  { directory, root, signal }: Scope,
  args: string[],
  separator: string,
  onRecord: (record: string) => void,
): Promise<void> {
  const downloads = path.join(userFolder("cache"), "opencode", "bin")
  const env = { ...process.env, PATH: `${process.env.PATH}${path.delimiter}${downloads}` }
  const all = [...ALWAYS, ...(existsSync(path.join(root, ".git")) ? [] : WITHOUT_GIT), ...args]
  const run = runProgram({ program: "rg", args: all, cwd: directory, env, signal, separator, onRecord })
  const { code, complaint } = await run.catch((error: NodeJS.ErrnoException) => {
    throw error.code === "ENOENT" ? new Error(MISSING) : error
  })
  // It also exits with 2, and says nothing, when some file could not be read.
  if (code === null || (code === 2 && complaint)) throw new Error(complaint || "ripgrep was stopped.")
}

export async function listFiles(scope: Scope): Promise<string[]> {
  const files: string[] = []
  await ripgrep(scope, ["--files"], "\0", (file) => files.push(file))
  return files
}

/** Gives each line of a search's output as the file and what is said of it. `places` start with `./`. */
export function search(
  scope: Scope,
  args: string[],
  places: string[],
  onLine: (file: string, text: string) => void,
): Promise<void> {
  let nameSoFar = ""
  return ripgrep(scope, ["--with-filename", ...args, ...places], "\n", (record) => {
    const [name = "", text] = (nameSoFar + record).split("\0")
    // With no NUL yet, the line break was part of the file's name.
    nameSoFar = text === undefined ? `${name}\n` : ""
    if (text !== undefined) onLine(name.slice("./".length), text)
  })
}
