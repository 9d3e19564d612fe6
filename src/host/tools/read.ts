import fs from "node:fs"
import path from "node:path"
import { pathToFileURL } from "node:url"
import { type Builtin, locate, onHost, type Result, type ToolCall } from "./tool.ts"
import { linesThatFit } from "./truncate.ts"

interface Args {
  path: string
  offset?: number
  limit?: number
}

const PREVIEW_LINES = 20

const tagged = (file: string, type: string, tag: string, body: string): string =>
  `<path>${file}</path>\n<type>${type}</type>\n<${tag}>\n${body}\n</${tag}>`

function readFolder(file: string, args: Args, call: ToolCall): Result {
  const entries = fs
    .readdirSync(file, { withFileTypes: true })
    .map((entry) =>
      entry.isDirectory() ? { path: `${entry.name}/`, type: "directory" } : { path: entry.name, type: "file" },
    )
    .sort((a, b) => a.path.localeCompare(b.path))
  const names = entries.map((entry) => entry.path)
  return onHost<Result>(call, {
    v1: {
      texts: [tagged(file, "directory", "entries", `${names.join("\n")}\n\n(${names.length} entries)`)],
      metadata: { preview: names.slice(0, PREVIEW_LINES).join("\n"), truncated: false, loaded: [] },
    },
    v2: {
      texts: [
        [`Read directory ${args.path}, ${names.length > 0 ? `entries 1-${names.length}` : "0 entries"}`, ...names].join(
          "\n",
        ),
      ],
      output: { type: "list-page", entries, truncated: false },
      metadata: { truncated: false },
    },
  })
}

function readFile(file: string, args: Args, call: ToolCall): Result {
  const content = fs.readFileSync(file, "utf8")
  if (content.includes("\0")) throw new Error(`Cannot read binary file: ${onHost(call, { v1: file, v2: args.path })}`)
  const all = content === "" ? [] : content.replace(/\r?\n$/, "").split(/\r?\n/)
  const first = args.offset || 1
  if (first > Math.max(all.length, 1))
    throw new RangeError(`Offset ${first} is out of range for this file (${all.length} lines)`)
  const lines = linesThatFit(all.slice(first - 1), args.limit || undefined)
  const last = first + lines.length - 1
  const truncated = last < all.length
  const numbered = lines.map((line, index) => `${first + index}: ${line}`)

  if (call.world.as === "v1") {
    const end = truncated
      ? `Showing lines ${first}-${last} of ${all.length}. Use offset=${last + 1} to continue.`
      : `End of file - total ${all.length} lines`
    return {
      texts: [tagged(file, "file", "content", `${numbered.join("\n")}\n\n(${end})`)],
      metadata: { preview: lines.slice(0, PREVIEW_LINES).join("\n"), truncated, loaded: [] },
    }
  }
  const heading = `Read file ${args.path}, ${lines.length > 0 ? `lines ${first}-${last}` : "0 lines"}`
  const more = truncated ? [`[Output truncated. Continue reading with offset: ${last + 1}]`] : []
  const page = {
    type: "text-page",
    content: lines.join("\n"),
    offset: first,
    truncated,
    ...(truncated && { next: last + 1 }),
  }
  const whole = { type: "file", uri: pathToFileURL(file).href, name: path.basename(file), content, encoding: "utf8" }
  return {
    texts: [[heading, ...numbered, ...more].join("\n")],
    output: { ...(truncated || args.offset || args.limit ? page : whole), mime: "text/plain" },
    metadata: { truncated },
  }
}

export const read: Builtin<Args> = {
  name: "read",
  description: "Reads a text file or lists a folder.",
  required: { path: "string" },
  optional: { offset: "integer", limit: "integer" },
  async run(args, call) {
    const { file, resource } = await locate(args.path, call)
    await call.ask({ action: "read", resources: [resource], save: ["*"] })
    const found = fs.statSync(file, { throwIfNoEntry: false })
    if (!found) throw new Error(`File not found: ${onHost(call, { v1: file, v2: args.path })}`)
    return (found.isDirectory() ? readFolder : readFile)(file, args, call)
  },
}
