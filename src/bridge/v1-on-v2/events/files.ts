import type { Bridge } from "../bridge.ts"

/** What OpenCode 1's own tools that change files put in their metadata. */
interface Changes {
  filepath?: string
  exists?: boolean
  filediff?: { file: string }
  files?: { filePath: string; type: string }[]
}

const WATCHER_EVENTS: Record<string, string> = { add: "add", delete: "unlink" }

function changesOf(tool: string, { filepath, exists, filediff, files = [] }: Changes): [string?, string?][] {
  if (tool === "write") return [[filepath, exists ? "update" : "add"]]
  if (tool === "edit") return [[filediff?.file, "update"]]
  return tool === "apply_patch" ? files.map(({ filePath, type }) => [filePath, type]) : []
}

export function publishFileChanges({ publish }: Bridge, tool: string, metadata: Changes): void {
  for (const [file, type = ""] of changesOf(tool, metadata)) {
    if (type !== "delete") publish("file.edited", { file })
    publish("file.watcher.updated", { file, event: WATCHER_EVENTS[type] ?? "change" })
  }
}
