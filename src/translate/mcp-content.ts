// For an MCP tool, OpenCode 1's after hook gets the server's own content.
import type { Content } from "./results.ts"

export interface McpItem {
  type: string
  text?: string
  data?: string
  mimeType?: string
  resource?: { uri: string; text?: string; blob?: string; mimeType?: string }
}

export function fromMcp(item: McpItem): Content[] {
  const {
    text,
    data,
    mimeType: mime = "application/octet-stream",
  } = { ...item, ...item.resource, data: item.data ?? item.resource?.blob }
  return [
    ...(text === undefined ? [] : [{ type: "text", text } as const]),
    ...(data === undefined ? [] : [{ type: "file", mime, uri: `data:${mime};base64,${data}` } as const]),
  ]
}

export function toMcp(item: Content): McpItem {
  // Hooks edit in place, and an edit shows only against the untouched original.
  if (item.type === "text") return { ...item }
  const data = /^data:[^,]*;base64,(.*)$/s.exec(item.uri)?.[1]
  if (data === undefined) return { type: "text", text: item.uri }
  if (item.mime.startsWith("image/")) return { type: "image", mimeType: item.mime, data }
  return { type: "resource", resource: { uri: item.name ?? "file", mimeType: item.mime, blob: data } }
}
