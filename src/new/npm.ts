import { spawnSync } from "node:child_process"

/** Runs npm with only its errors shown, and throws if it fails. */
export function npm(cwd: string, ...args: string[]): void {
  // On Windows npm is a batch file, which only a shell can start.
  const shell = process.platform === "win32"
  const words = ["--no-audit", "--no-fund", "--loglevel=error", ...args].map((word) => (shell ? `"${word}"` : word))
  const { status, error } = spawnSync("npm", words, {
    cwd,
    shell,
    stdio: ["ignore", "ignore", 2],
  })
  if (status !== 0) throw new Error(`"npm ${args[0]}" failed in ${cwd}${error ? `: ${error.message}` : ""}`)
}
