// OpenCode 2's built-in tools return a value beside their text. It is rebuilt from what OpenCode 1's tools report.
import path from "node:path"
import { pathToFileURL } from "node:url"
import type { V1Result } from "./results.ts"

type Input = Record<string, unknown>
interface Changed {
  file?: string
  filePath?: string
  type?: string
  patch?: string
  additions?: number
  deletions?: number
}
interface Display {
  type: "file" | "directory"
  path: string
  text?: string
  lineStart?: number
  lineEnd?: number
  entries?: string[]
}

const STATUS: Record<string, string> = { add: "added", delete: "deleted" }
const TASK_RESULT = /<task_result>\n([^]*)\n<\/task_result>/

function readOutput({ metadata, attachments }: V1Result, file: string): object {
  const { type, text = "", lineStart = 1, lineEnd = 0, entries = [] } = (metadata.display ?? {}) as Partial<Display>
  const truncated = Boolean(metadata.truncated)
  const whole = { type: "file", uri: pathToFileURL(file).href, name: path.basename(file) }
  const [attached] = attachments ?? []
  if (attached) return { ...whole, content: attached.url.split(",")[1], encoding: "base64", mime: attached.mime }
  if (type === "directory") {
    const listed = entries.map((name) => ({ path: name, type: name.endsWith("/") ? "directory" : "file" }))
    return { type: "list-page", entries: listed, truncated }
  }
  const content = { content: text, mime: "text/plain" }
  if (lineStart === 1 && !truncated) return { ...whole, ...content, encoding: "utf8" }
  return { type: "text-page", ...content, offset: lineStart, truncated, ...(truncated && { next: lineEnd + 1 }) }
}

function matchesIn(text: string, entry: (file: string) => object): object[] {
  let file = ""
  return text.split("\n").flatMap((row) => {
    const [head, line] = /^ {2}Line (\d+): /.exec(row) ?? []
    if (head) return { entry: entry(file), line: Number(line), text: `${row.slice(head.length)}\n`, submatches: [] }
    if (path.isAbsolute(row)) file = row.slice(0, -1)
    return []
  })
}

/** The `output` of OpenCode 2's tool of that name, if it has one. */
export function v2Output(tool: string, input: Input, result: V1Result, directory: string): unknown {
  const { output, metadata = {} } = result
  const absolute = (file: unknown): string => path.resolve(directory, String(file))
  const relative = (file: unknown): string => path.relative(directory, absolute(file))
  const entry = (file: string): object => ({ path: relative(file), type: "file" })
  const changed = ({ file, filePath = file, type = "", patch, additions, deletions }: Changed = {}): object => ({
    file: relative(filePath),
    patch,
    additions,
    deletions,
    status: STATUS[type] ?? "modified",
  })
  switch (tool) {
    case "read":
      return readOutput({ ...result, metadata }, absolute(input.path))
    case "shell":
      return { exit: metadata.exit, truncated: Boolean(metadata.truncated), output, status: "completed" }
    case "glob":
      return output.split("\n").filter(path.isAbsolute).map(entry)
    case "grep":
      return matchesIn(output, entry)
    case "write":
      return {
        operation: "write",
        target: absolute(input.path),
        resource: relative(input.path),
        existed: metadata.exists,
      }
    case "edit":
      return { files: [changed(metadata.filediff as Changed)] }
    case "patch":
      return { files: ((metadata.files ?? []) as Changed[]).map(changed) }
    case "webfetch":
      return { url: input.url, format: input.format ?? "markdown", output }
    case "subagent":
      return { sessionID: metadata.sessionId, status: "completed", output: TASK_RESULT.exec(output)?.[1] ?? output }
    case "skill":
      return { name: metadata.name, directory: metadata.dir, output }
    default:
      return undefined
  }
}
