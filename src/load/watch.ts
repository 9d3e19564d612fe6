import { readdirSync, statSync } from "node:fs"

const POLL_MS = 250
const EDITOR_FILE = /^[.#]|~$|\.(swp|tmp)$/

function stampOf(file: string): string {
  try {
    const stats = statSync(file, { bigint: true, throwIfNoEntry: false })
    if (stats?.isDirectory())
      return readdirSync(file)
        .filter((name) => !EDITOR_FILE.test(name))
        .join("/")
    return stats ? `${stats.ino} ${stats.size} ${stats.mtimeNs}` : ""
  } catch {
    return ""
  }
}

/**
 * Calls `onChange` once a change to the files or folders has settled, until it is stopped. It keeps no process alive.
 * Polling these few paths also sees atomic saves and files that do not exist yet, alike on Bun and Node.
 */
export function watchPlugins(files: readonly string[], onChange: () => void): () => void {
  const distinct = [...new Set(files)]
  const look = (): string => distinct.map(stampOf).join("\n")
  let reported = look()
  let previous = reported
  const timer = setInterval(() => {
    const now = look()
    const settled = now === previous && now !== reported
    previous = now
    if (!settled) return
    reported = now
    onChange()
  }, POLL_MS).unref()
  return () => clearInterval(timer)
}
