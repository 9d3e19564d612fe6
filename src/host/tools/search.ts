import { spawnSync } from "node:child_process"
import fs from "node:fs"
import path from "node:path"
import { type Builtin, locate, onHost, type ToolCall } from "./tool.ts"

const LIMIT = 100

interface GrepArgs {
  pattern: string
  path?: string
  include?: string
  literal?: boolean
  caseSensitive?: boolean
}

/** The files that ripgrep would search: a pattern without a slash matches at any depth, and git's ignores hold. */
async function findFiles(root: string, pattern: string | undefined, { world }: ToolCall): Promise<string[]> {
  if (fs.statSync(root).isFile()) return [root]
  const { glob, escapePath } = await import("tinyglobby")
  const list = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]
  const ignored = spawnSync("git", list, { cwd: root, env: world.env, encoding: "utf8" }).stdout?.split("\0") ?? []
  // A pattern outranks an ignore rule for a file, but not for a folder.
  const skipped = ignored.filter((entry) => (pattern ? entry.endsWith("/") : entry))
  const ignore = ["**/.git/**", ...skipped.map((entry) => escapePath(entry).replace(/\/$/, "/**"))]
  const anywhere = pattern?.includes("/") ? pattern : `**/${pattern ?? "*"}`
  const options = { cwd: root, ignore, dot: true, expandDirectories: false, followSymbolicLinks: false }
  return (await glob(anywhere, options)).sort().map((file) => path.resolve(root, file))
}

async function search(action: string, args: GrepArgs, pattern: string | undefined, call: ToolCall): Promise<string[]> {
  const { file: root } = await locate(args.path ?? ".", call, true)
  const metadata = onHost(call, {
    v1: { ...args },
    v2: { ...args, pattern: undefined, root: args.path ?? "." } as object,
  })
  await call.ask({ action, resources: [args.pattern], save: ["*"], metadata: JSON.parse(JSON.stringify(metadata)) })
  return findFiles(root, pattern, call)
}

const entryOf = (file: string, { world }: ToolCall): object => ({
  path: path.relative(world.directory, file),
  type: "file",
})

export const glob: Builtin<{ pattern: string; path?: string }> = {
  name: "glob",
  description: "Finds files by name.",
  required: { pattern: "string" },
  optional: { path: "string" },
  async run(args, call) {
    const found = await search("glob", args, args.pattern, call)
    const files = found.slice(0, LIMIT)
    return {
      texts: [files.join("\n") || "No files found"],
      output: files.map((file) => entryOf(file, call)),
      metadata: { count: files.length, truncated: found.length > LIMIT },
    }
  },
}

function* matchesIn(files: string[], expression: RegExp): Generator<{ file: string; line: number; text: string }> {
  for (const file of files) {
    const content = fs.readFileSync(file, "utf8")
    if (content.includes("\0")) continue
    for (const [index, text] of content.split(/(?<=\n)/).entries())
      if (expression.test(text.replace(/\r?\n$/, ""))) yield { file, line: index + 1, text }
  }
}

export const grep: Builtin<GrepArgs> = {
  name: "grep",
  description: "Finds lines that match a regular expression.",
  required: { pattern: "string" },
  optional: { path: "string", include: "string" },
  async run(args, call) {
    const source = args.literal ? args.pattern.replace(/\W/g, "\\$&") : args.pattern
    const expression = new RegExp(
      source.replace(/^\(\?i\)/, ""),
      source.startsWith("(?i)") || args.caseSensitive === false ? "i" : "",
    )
    const found = []
    for (const match of matchesIn(await search("grep", args, args.include, call), expression))
      if (found.push(match) > LIMIT) break
    const matches = found.slice(0, LIMIT)
    const rows = matches.flatMap(({ file, line, text }, index) => [
      ...(file === matches[index - 1]?.file ? [] : [`${index > 0 ? "\n" : ""}${file}:`]),
      `  Line ${line}: ${text}`,
    ])
    const nothing = onHost(call, { v1: "No files found", v2: "No matches found" })
    return {
      texts: [rows.length > 0 ? [`Found ${matches.length} matches`, ...rows].join("\n") : nothing],
      output: matches.map(({ file, line, text }) => ({ entry: entryOf(file, call), line, text })),
      metadata: { matches: matches.length, truncated: found.length > LIMIT },
    }
  },
}
