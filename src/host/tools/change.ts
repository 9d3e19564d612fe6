import fs from "node:fs"
import path from "node:path"
import { diff } from "./diff.ts"
import { type Builtin, locate, onHost, type Result, type ToolCall } from "./tool.ts"

interface EditArgs {
  path: string
  oldString: string
  newString: string
  replaceAll?: boolean
}
type Target = Awaited<ReturnType<typeof locate>>

const contentOf = (file: string): string | undefined =>
  fs.existsSync(file) ? fs.readFileSync(file, "utf8") : undefined

/** Asks, writes, and returns the change as both hosts describe it. */
async function save(
  { file, resource }: Target,
  before: string | undefined,
  after: string,
  call: ToolCall,
): Promise<object[]> {
  const change = diff(onHost(call, { v1: file, v2: resource }), before ?? "", after)
  const files = [
    { file: onHost(call, { v1: file, v2: resource }), ...change, status: before === undefined ? "added" : "modified" },
  ]
  const metadata = onHost<Record<string, unknown>>(call, { v1: { filepath: file, diff: change.patch }, v2: { files } })
  await call.ask({ action: "edit", resources: [resource], save: ["*"], metadata })
  fs.mkdirSync(path.dirname(file), { recursive: true })
  fs.writeFileSync(file, after)
  call.publish?.("file.edited", { file })
  call.publish?.("file.watcher.updated", { file, event: before === undefined ? "add" : "change" })
  return files
}

export const write: Builtin<{ path: string; content: string }> = {
  name: "write",
  description: "Writes a file.",
  required: { path: "string", content: "string" },
  async run(args, call) {
    const target = await locate(args.path, call)
    const before = contentOf(target.file)
    const existed = before !== undefined
    await save(target, before, args.content, call)
    return onHost<Result>(call, {
      v1: { texts: ["Wrote file successfully."], metadata: { exists: existed } },
      v2: {
        texts: [`${existed ? "Wrote" : "Created"} file successfully: ${target.resource}`],
        output: { operation: "write", target: target.file, resource: target.resource, existed },
      },
    })
  },
}

function replaced(
  before: string | undefined,
  args: EditArgs,
  { file }: Target,
  call: ToolCall,
): { after: string; count: number } {
  const refuse = (v1: string, v2: string): never => {
    throw new Error(onHost(call, { v1, v2 }))
  }
  if (args.oldString === "") {
    if (call.world.as === "v1" && before === undefined) return { after: args.newString, count: 1 }
    refuse(
      "oldString cannot be empty when editing an existing file.",
      "oldString must not be empty. Use write to create or overwrite a file.",
    )
  }
  const text = before ?? refuse(`File ${file} not found`, `File not found: ${args.path}`)
  const inFileStyle = (given: string): string => given.replace(/\r?\n/g, text.includes("\r\n") ? "\r\n" : "\n")
  const pieces = text.split(inFileStyle(args.oldString))
  const count = pieces.length - 1
  if (count === 0) {
    refuse(
      "Could not find oldString in the file. It must match exactly, including whitespace, indentation, and line endings.",
      `Could not find oldString in ${args.path}. It must match exactly, including whitespace and indentation.`,
    )
  }
  if (count > 1 && !args.replaceAll) {
    refuse(
      "Found multiple matches for oldString. Provide more surrounding context to make the match unique.",
      `Found ${count} matches for oldString, but expected exactly one. Add more surrounding context to make oldString unique, or set replaceAll to true to replace every occurrence.`,
    )
  }
  return { after: pieces.join(inFileStyle(args.newString)), count }
}

export const edit: Builtin<EditArgs> = {
  name: "edit",
  description: "Replaces exact text in a file.",
  required: { path: "string", oldString: "string", newString: "string" },
  optional: { replaceAll: "boolean" },
  async run(args, call) {
    if (args.oldString === args.newString)
      throw new Error("No changes to apply: oldString and newString are identical.")
    const target = await locate(args.path, call)
    const before = contentOf(target.file)
    const { after, count } = replaced(before, args, target, call)
    const files = await save(target, before, after, call)
    const summary = `Edited ${target.resource} (${count} replacement${count === 1 ? "" : "s"})`
    return {
      texts: [onHost(call, { v1: "Edit applied successfully.", v2: summary })],
      output: { files, replacements: count },
      metadata: { files },
    }
  },
}
