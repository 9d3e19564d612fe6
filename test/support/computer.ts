import { execFile, execFileSync } from "node:child_process"
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { onTestFinished } from "vitest"
import { packageRoot } from "../../src/platform/package.ts"

export type Files = Record<string, string | object>

export function writeFiles(folder: string, files: Files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.resolve(folder, name)
    fs.mkdirSync(path.dirname(file), { recursive: true })
    fs.writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content, null, 2))
  }
}

/** A home with a project in it, deleted when the test ends. Paths are relative to the project, or start with `~/`. */
export function computer(files: Files = {}, variables: Record<string, string | undefined> = {}) {
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "plugspan é ")))
  onTestFinished(() => fs.rmSync(home, { recursive: true, force: true }))
  const directory = path.join(home, "app")
  fs.mkdirSync(path.join(directory, ".git"), { recursive: true })
  const at = (name: string) => path.resolve(directory, name.replace(/^~/, home))
  const write = (more: Files) =>
    writeFiles(directory, Object.fromEntries(Object.entries(more).map(([name, content]) => [at(name), content])))
  write(files)
  const env = { HOME: home, PATH: process.env.PATH, ...variables }

  const run = (program: string, args: string[], more = {}) =>
    new Promise<{ code: number; out: string; err: string }>((resolve) => {
      execFile(program, args, { cwd: directory, env: { ...env, PWD: directory, ...more } }, (error, out, err) =>
        resolve({ code: Number(error?.code ?? 0), out, err }),
      ).stdin?.end()
    })
  return {
    home,
    directory,
    env,
    place: { directory, worktree: directory, env },
    at,
    write,
    read: (name: string) => fs.readFileSync(at(name), "utf8"),
    run,
    plugspan: (...args: string[]) => run(process.execPath, [path.join(packageRoot, "bin.cjs"), ...args]),
  }
}

/** Commits the folder as it is, and gives the commit. */
export function commitAll(folder: string) {
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], {
      cwd: folder,
      encoding: "utf8",
    })
  if (!fs.existsSync(path.join(folder, ".git"))) git("init", "-q", "-b", "main")
  git("add", "-A")
  git("commit", "-qm", "test", "--no-gpg-sign")
  return git("rev-parse", "HEAD").trim()
}
