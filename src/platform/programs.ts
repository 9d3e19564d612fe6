import { execFile } from "node:child_process"
import { accessSync, constants, statSync } from "node:fs"
import path from "node:path"

export type Env = Record<string, string | undefined>

export function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK)
    return statSync(file).isFile()
  } catch {
    return false
  }
}

export const programName = (name: string): string => (process.platform === "win32" ? `${name}.exe` : name)

/** Every program of this name on PATH, first to last. */
export function onPath(name: string, env: Env): string[] {
  const folders = (env.PATH ?? env.Path ?? "").split(path.delimiter).filter(path.isAbsolute)
  return folders.map((folder) => path.join(folder, programName(name))).filter(isProgram)
}

/** Runs a program, with no shell, and gives what it prints. A failure carries the program's own words. */
export function outputOf(
  program: string,
  args: string[],
  options: { cwd?: string; env: Env; timeout: number },
): Promise<string> {
  return new Promise((resolve, reject) => {
    const settings = { ...options, killSignal: "SIGKILL", windowsHide: true, maxBuffer: 1 << 26 } as const
    execFile(program, args, settings, (error, stdout, stderr) => {
      if (!error) return resolve(stdout)
      const name = path.basename(program)
      reject(
        new Error(
          error.killed ? `${name} did not finish within ${options.timeout / 1000} s` : stderr.trim() || error.message,
        ),
      )
    }).stdin?.end()
  })
}
