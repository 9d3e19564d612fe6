import { existsSync, realpathSync, statSync } from "node:fs"
import path from "node:path"
import { runProgram, type Scope } from "../../platform/run-program.ts"

type Group = "conflicted" | "staged" | "unstaged" | "untracked"
type Change = string | { path: string; change: string; from?: string }

const CHANGES: Record<string, string> = {
  M: "modified",
  T: "type changed",
  A: "added",
  D: "deleted",
  R: "renamed",
  C: "copied",
}
/** How many fields come before the path in each kind of record of `--porcelain=v2`. */
const FIELDS: Record<string, number> = { "1": 8, "2": 9, u: 10, "?": 1, "#": 2 }
// It takes no lock from the user's own git, and runs no program that a nested repository's config names as a monitor.
const GIT = ["--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false"]
const STATUS = ["status", "--porcelain=v2", "--branch", "--untracked-files=all", "-z"]

/** The nearest folder that exists, since a deleted file has a status too, and the rest of the path. */
function locate(written: string | undefined, scope: Scope): { cwd: string; rest: string } {
  const target = written ? path.resolve(scope.directory, written) : scope.root
  let folder = target
  while (folder !== path.dirname(folder) && !(existsSync(folder) && statSync(folder).isDirectory())) {
    folder = path.dirname(folder)
  }
  const cwd = realpathSync(folder)
  const fromRoot = path.relative(realpathSync(scope.root), cwd)
  if (fromRoot.split(path.sep)[0] === ".." || path.isAbsolute(fromRoot)) {
    throw new Error(`path "${written}" is outside the project.`)
  }
  return { cwd, rest: path.relative(folder, target) || "." }
}

export async function gitStatus(input: { path?: string }, scope: Scope): Promise<object> {
  const { cwd, rest } = locate(input.path, scope)
  const headers: Record<string, string> = {}
  const counts: Record<Group, number> = { conflicted: 0, staged: 0, unstaged: 0, untracked: 0 }
  const lists: Record<Group, Change[]> = { conflicted: [], staged: [], unstaged: [], untracked: [] }
  let renamed: string | undefined

  function list(group: Group, change: Change): void {
    if (counts[group]++ < scope.maxFiles) lists[group].push(change)
  }

  function read(record: string, from?: string): void {
    const fields = record.split(" ")
    const [kind = "", states = ""] = fields
    const file = fields.slice(FIELDS[kind]).join(" ")
    if (kind === "#") return void (headers[states] = file)
    if (kind === "?" || kind === "u") return list(kind === "u" ? "conflicted" : "untracked", file)
    for (const [index, group] of (["staged", "unstaged"] as const).entries()) {
      const state = states.charAt(index)
      const change = CHANGES[state]
      if (change) list(group, { path: file, change, from: "RC".includes(state) ? from : undefined })
    }
  }

  // The record after that of a rename is the former path.
  function onRecord(record: string): void {
    const waiting = renamed
    renamed = waiting === undefined && record.startsWith("2 ") ? record : undefined
    if (waiting !== undefined) read(waiting, record)
    else if (renamed === undefined) read(record)
  }

  const args = [...GIT, ...STATUS, "--", rest]
  const { code, complaint } = await runProgram({
    program: "git",
    args,
    cwd,
    signal: scope.signal,
    separator: "\0",
    onRecord,
  })
  if (code !== 0) throw new Error(complaint || "git status was stopped.")
  const clean = Object.values(counts).every((count) => count === 0)
  if (clean && !existsSync(path.join(cwd, rest))) throw new Error(`path "${input.path}" does not exist.`)
  const [ahead, behind] = headers["branch.ab"]?.match(/\d+/g)?.map(Number) ?? []
  return {
    branch: headers["branch.head"],
    commit: headers["branch.oid"]?.slice(0, 12),
    upstream: headers["branch.upstream"],
    ahead,
    behind,
    clean,
    counts,
    truncated: Object.values(counts).some((count) => count > scope.maxFiles),
    ...lists,
  }
}
