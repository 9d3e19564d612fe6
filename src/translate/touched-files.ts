import { isRecord } from "../contract/record.ts"

const PATCHED_FILE = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.+)$/gm

/** The files that a call to one of OpenCode's own tools changes, as the model wrote them. */
export function filesChangedBy(tool: string, input: unknown): string[] {
  if (!isRecord(input)) return []
  if ((tool === "edit" || tool === "write") && typeof input.path === "string") return [input.path]
  if (tool !== "patch" || typeof input.patchText !== "string") return []
  return Array.from(input.patchText.matchAll(PATCHED_FILE), ([, file = ""]) => file.trim())
}
