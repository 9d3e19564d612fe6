import { spawn } from "node:child_process"
import path from "node:path"
import { pathToFileURL } from "node:url"
import { findBun, type Launch } from "./opencodes.ts"
import { entryFile, packageRoot } from "./package.ts"
import type { Env } from "./programs.ts"

type Message = { progress: string } | { result: unknown }

export interface ChildOptions {
  directory: string
  env: Env
  /** How long the child may go without an answer or any progress. */
  deadlineMs: number
  progress?(message: string): void
}

const LONGEST_COMPLAINT = 500

/** How to start an entry: on this Bun, or without one on Node. */
export function launchOf(entry: string, bun: Launch | undefined, env: Env): Launch & { args: string[] } {
  const file = entryFile(entry)
  // As in OpenCode, a plugin gets neither the project's .env nor packages installed behind its back.
  if (bun) return { ...bun, args: ["--no-env-file", "--no-install", file] }
  const loader = file.endsWith(".ts") ? ["--import", pathToFileURL(path.join(packageRoot, "register.js")).href] : []
  return { binary: process.versions.bun ? "node" : process.execPath, args: [...loader, file], env }
}

/**
 * Gives `input` to the `answerParent` of an entry, in a process of its own: on Bun if there is one, as in OpenCode.
 * What runs there may print, hang or exit without harm to this process.
 */
export async function askChild<Result>(entry: string, input: unknown, options: ChildOptions): Promise<Result> {
  const { directory, deadlineMs } = options
  const { binary, args, env } = launchOf(entry, await findBun(options.env, directory), options.env)
  const child = spawn(binary, args, {
    cwd: directory,
    env,
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  })
  let complaint = ""
  let timer: NodeJS.Timeout | undefined
  child.stderr?.on("data", (chunk) => (complaint = (complaint + chunk).slice(-LONGEST_COMPLAINT)))
  return new Promise<Result>((resolve, reject) => {
    timer = setTimeout(() => reject(new Error(`it did not finish within ${deadlineMs / 1000} s`)), deadlineMs)
    child.on("error", reject)
    child.on("exit", (code, signal) =>
      reject(new Error(`it ended the process (${signal ?? `code ${code}`}) ${complaint.trim()}`.trim())),
    )
    child.on("message", (message: Message) => {
      if ("result" in message) return resolve(message.result as Result)
      timer?.refresh()
      if (message.progress) options.progress?.(message.progress)
    })
    child.send({ input })
  }).finally(() => {
    clearTimeout(timer)
    child.kill("SIGKILL")
    child.stderr?.destroy()
  })
}

/** The child's half of `askChild`. */
export function answerParent<Input>(
  job: (input: Input, progress: (message: string) => void) => Promise<unknown>,
): void {
  delete process.env.BUN_BE_BUN
  // What a plugin leaves unhandled does not stop OpenCode either.
  process.on("unhandledRejection", () => {}).on("disconnect", () => process.exit())
  process.on("message", ({ input }: { input: Input }) => {
    job(input, (progress) => process.send?.({ progress })).then(
      (result) => process.send?.({ result: result ?? null }),
      (error: unknown) => (console.error(String(error)), process.exit(1)),
    )
  })
}
