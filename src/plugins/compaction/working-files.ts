import path from "node:path"
import { isRecord } from "../../contract/record.ts"
import { RecentMap } from "../../contract/recent.ts"
import type { Compaction } from "../../portable/compaction.ts"
import { filesChangedBy } from "../../translate/touched-files.ts"

const LISTED = { changed: 50, read: 20 }

/** The files of the conversation's latest calls that went through, as a section of Markdown. */
export function workingFiles(messages: Compaction["messages"], directory: string): string {
  const parts = messages.flatMap((message) => [...message.content])
  const results = parts.filter((part) => part.type === "tool-result")
  const succeeded = new Set(results.filter(({ result }) => result.type !== "error").map(({ id }) => id))
  const changed = new RecentMap<string, true>(LISTED.changed)
  const read = new RecentMap<string, true>(LISTED.read)
  const nameOf = (file: string): string => path.relative(directory, path.resolve(directory, file)) || "."

  for (const part of parts) {
    if (part.type !== "tool-call" || !succeeded.has(part.id)) continue
    const { name, input } = part
    for (const file of filesChangedBy(name, input)) changed.set(nameOf(file), true)
    if (name === "read" && isRecord(input) && typeof input.path === "string") read.set(nameOf(input.path), true)
  }
  const lines = [
    ...[...changed.keys()].map((file) => `- ${JSON.stringify(file)} (changed)`),
    ...[...read.keys()].filter((file) => !changed.has(file)).map((file) => `- ${JSON.stringify(file)} (read)`),
  ]
  return lines.length > 0 ? `### Files being worked on\n${lines.join("\n")}` : ""
}
