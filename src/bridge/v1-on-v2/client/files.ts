import { isUtf8 } from "node:buffer"
import { existsSync } from "node:fs"
import { readdir, readFile } from "node:fs/promises"
import path from "node:path"
import type { Scope } from "../../../platform/run-program.ts"
import { listFiles, search } from "../../../platform/searcher.ts"
import type { Routes } from "../../../v1/client.ts"
import type { Bridge } from "../bridge.ts"

/** As many as OpenCode 1 finds unless told otherwise. */
const FOUND = 10
const SEARCH_MS = 60_000

const foldersOf = (file: string): string[] => Array.from(file.matchAll(/\//g), ({ index }) => file.slice(0, index + 1))

/** Lower is better: the query is in the name, in the path, or scattered over the path. */
function rankOf(file: string, query: string): number | undefined {
  if (path.basename(file).includes(query)) return 0
  if (file.includes(query)) return 1
  let at = 0
  return [...query].every((letter) => (at = file.indexOf(letter, at) + 1) > 0) ? 2 : undefined
}

export function fileRoutes({ ctx, directory, worktree }: Bridge): Routes {
  const scope = (): Scope => ({
    maxFiles: FOUND,
    directory,
    root: worktree,
    signal: AbortSignal.timeout(SEARCH_MS),
  })
  async function unignored(): Promise<Set<string>> {
    return new Set((await listFiles(scope())).flatMap((file) => [...foldersOf(file), file]))
  }
  function inProject(name = "."): string {
    const file = path.resolve(directory, name)
    const relative = path.relative(directory, file)
    if (relative.split(path.sep)[0] === ".." || path.isAbsolute(relative))
      throw new Error(`${name} is outside the project`)
    return file
  }

  return {
    async "file.read"({ query }) {
      const file = inProject(query.path)
      const bytes = existsSync(file) ? await readFile(file) : Buffer.of()
      if (isUtf8(bytes) && !bytes.includes(0)) return { type: "text", content: bytes.toString().trim() }
      return { type: "binary", content: bytes.toString("base64"), encoding: "base64" }
    },
    async "file.list"({ query }) {
      const folder = inProject(query.path)
      const [entries, kept] = await Promise.all([readdir(folder, { withFileTypes: true }), unignored()])
      const nodes = entries.map((entry) => {
        const absolute = path.join(folder, entry.name)
        const type = entry.isDirectory() ? "directory" : "file"
        const shown = path.relative(directory, absolute).replaceAll(path.sep, "/") + (type === "file" ? "" : "/")
        return { name: entry.name, path: shown, absolute, type, ignored: !kept.has(shown) }
      })
      return nodes.toSorted((a, b) => a.type.localeCompare(b.type) || a.name.localeCompare(b.name))
    },
    "file.status": async () =>
      (await ctx.vcs.status()).data.map(({ file, additions, deletions, status }) => ({
        path: file,
        added: additions,
        removed: deletions,
        status,
      })),
    async "find.files"({ query: { query = "", dirs, limit, type = dirs === "false" ? "file" : undefined } }) {
      return [...(await unignored())]
        .filter((file) => !type || file.endsWith("/") === (type === "directory"))
        .map((file) => ({ file, rank: rankOf(file.toLowerCase(), query.toLowerCase()) ?? Infinity }))
        .filter(({ rank }) => rank < Infinity)
        .toSorted((a, b) => a.rank - b.rank || a.file.length - b.file.length || a.file.localeCompare(b.file))
        .slice(0, Number(limit) || FOUND)
        .map(({ file }) => file)
    },
    async "find.text"({ query: { pattern = "" } }) {
      const files: string[] = []
      await search(
        scope(),
        ({ count }) => count(pattern),
        (file) => files.push(file),
      )
      if (files.length === 0) return []
      const matches: object[] = []
      await search(
        scope(),
        ({ lines }) => lines(pattern, files.toSorted().slice(0, FOUND), FOUND),
        (file, line) => {
          const text = `${line.replace(/^\d+./, "")}\n`
          matches.push({ path: { text: file }, lines: { text }, line_number: Number.parseInt(line), submatches: [] })
        },
      )
      return matches.slice(0, FOUND)
    },
  }
}
