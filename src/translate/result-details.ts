import path from "node:path"
import { isRecord } from "../contract/record.ts"
import type { V1Result } from "./results.ts"

export interface Project {
  directory: string
  worktree: string
}

type Args = Record<string, unknown>
type Details = { title?: unknown; metadata?: Record<string, unknown> }

const CHANGE_TYPES: Record<string, string> = { added: "add", deleted: "delete" }

/** The files in the metadata of an OpenCode 2 edit, write or patch, with OpenCode 1's keys beside its own. */
export function changedFiles(
  metadata: Args | undefined,
  { directory, worktree }: Project,
): (Args & { filePath: string })[] {
  const files = Array.isArray(metadata?.files) ? metadata.files.filter(isRecord) : []
  return files.map((file) => {
    const filePath = path.resolve(directory, String(file.file))
    return {
      ...file,
      filePath,
      relativePath: path.relative(worktree, filePath),
      type: CHANGE_TYPES[String(file.status)] ?? "update",
    }
  })
}

function detailsOf(tool: string, args: Args, result: V1Result, project: Project): Details {
  const absolute = (file: unknown): string => path.resolve(project.directory, String(file ?? ""))
  const relative = (file: unknown): string => path.relative(project.worktree, absolute(file))
  const files = changedFiles(result.metadata, project)
  switch (tool) {
    case "bash":
      return { title: args.command, metadata: { output: result.output } }
    case "read":
      return { title: relative(args.filePath) }
    case "write": {
      // Only OpenCode 2's text says whether the file is new.
      const exists = !result.output.startsWith("Created")
      return {
        title: relative(args.filePath),
        metadata: { filepath: absolute(args.filePath), exists, diagnostics: {} },
      }
    }
    case "edit": {
      const filediff = { ...files[0], file: absolute(args.filePath) }
      return { title: relative(args.filePath), metadata: { diff: files[0]?.patch, filediff, diagnostics: {} } }
    }
    case "apply_patch":
      return {
        title: result.output,
        metadata: { diff: files.map((file) => file.patch).join("\n"), files, diagnostics: {} },
      }
    case "glob":
      return { title: relative(args.path) }
    case "grep":
      return { title: args.pattern }
    case "webfetch":
      return { title: args.url }
    case "task":
      return { title: args.description, metadata: { sessionId: result.metadata.sessionID } }
    case "skill":
      return { title: `Loaded skill: ${args.name}`, metadata: { name: args.name } }
    default:
      return {}
  }
}

/** The title and metadata that OpenCode 1's own tool of that name would have put on this result. */
export function v1Details(
  tool: string,
  args: unknown,
  result: V1Result,
  project: Project,
): Pick<V1Result, "title" | "metadata"> {
  const { title, metadata } = detailsOf(tool, isRecord(args) ? args : {}, result, project)
  return { title: result.title || String(title ?? ""), metadata: { ...result.metadata, ...metadata } }
}
