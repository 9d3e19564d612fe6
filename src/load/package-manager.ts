import { realpathSync } from "node:fs"
import path from "node:path"
import { findBun } from "../platform/opencodes.ts"
import { onPath, outputOf } from "../platform/programs.ts"
import type { Env } from "./options.ts"
import { isGit } from "./package-cache.ts"
import { manifestIn, withoutCredentials } from "./sources.ts"

export const INSTALL_DEADLINE_MS = 180_000

const NPM_FLAGS = ["--no-audit", "--no-fund", "--no-update-notifier", "--fetch-retries=0", "--loglevel=error"]

export interface PackageManager {
  /** Installs the spec into the folder, or without one what the folder's package.json lists. Scripts never run. */
  install(folder: string, spec?: string): Promise<unknown>
  /** The versions in the registry that the spec allows. */
  versions(folder: string, spec: string): Promise<string[]>
}

/** Both managers print advice and log paths around the cause. */
function reason({ message }: Error): never {
  const lines = message.split("\n").map((line) => line.replace(/^(npm (error|ERR!)|error:)\s*/, "").trim())
  const telling = lines.filter(
    (line) => line && !/^(code|errno|syscall|command|at|Resolv\w+,?|A complete log) /.test(line),
  )
  throw new Error(withoutCredentials(telling[0] ?? message))
}

function manager(
  program: string,
  env: Env,
  commands: Record<"add" | "sync" | "view", (folder: string) => string[]>,
): PackageManager {
  const run = (cwd: string, args: string[]): Promise<string> =>
    outputOf(program, args, { cwd, env, timeout: INSTALL_DEADLINE_MS }).catch(reason)
  return {
    install: (folder, spec) =>
      run(folder, [...commands[spec ? "add" : "sync"](folder), "--ignore-scripts", ...(spec ? ["--", spec] : [])]),
    versions: async (folder, spec) =>
      (await run(folder, [...commands.view(folder), "--", spec, "version"])).match(/\d+\.\d+\.\d+[\w.+-]*(?='?$)/gm) ??
      [],
  }
}

/** Before version 11, npm runs a git package's `prepare` script even with scripts off. */
function runsGitScripts(npm: string): boolean {
  const { name, version } = manifestIn(path.resolve(realpathSync(npm), "../..")) ?? {}
  return name !== "npm" || Number.parseInt(String(version)) < 11
}

/** npm, which reads the same settings as OpenCode's own installer, or else Bun, which every OpenCode can act as. */
export async function packageManager(env: Env, spec = ""): Promise<PackageManager> {
  const [npm] = onPath("npm", env)
  const quiet = { GIT_TERMINAL_PROMPT: "0", NO_COLOR: "1" }
  if (npm && !(isGit(spec) && runsGitScripts(npm))) {
    const install = (folder: string): string[] => ["install", `--prefix=${folder}`, "--no-global", ...NPM_FLAGS]
    return manager(
      npm,
      { ...env, ...quiet },
      {
        add: (folder) => [...install(folder), "--save", "--prefer-online"],
        sync: (folder) => [...install(folder), "--no-save", "--include=dev"],
        view: () => ["view", "--prefer-online", ...NPM_FLAGS],
      },
    )
  }
  const bun = await findBun(env)
  if (!bun) throw new Error("installing needs npm 11, Bun or OpenCode, and none of them was found")
  return manager(
    bun.binary,
    { ...bun.env, ...quiet },
    { add: () => ["add", "--no-cache"], sync: () => ["install", "--no-save"], view: () => ["info"] },
  )
}
