import { isRecord } from "../contract/record.ts"
import { parseYaml } from "../platform/yaml-and-glob.ts"
import { type Json, readText } from "./documents.ts"

const FRONT_MATTER = /^---[^\S\n]*\n(.*?)^---[^\S\n]*$\n?/ms

/** Both OpenCodes accept a colon in an unquoted value, as in `description: Use when: …`. YAML does not. */
function quoteColons(yaml: string): string {
  return yaml.replace(
    /^([\w-]+):[ \t]+([^\s"'|>[{].*:(?:\s.*)?)$/gm,
    (_, key: string, value: string) => `${key}: ${JSON.stringify(value.trim())}`,
  )
}

/** Reads a Markdown file's YAML front matter, and the text after it. */
export function readMarkdown(file: string): { data: Json; content: string } {
  const text = readText(file).replaceAll("\r\n", "\n")
  const found = text.startsWith("---") ? FRONT_MATTER.exec(text) : null
  if (found?.index !== 0) return { data: {}, content: text }
  let data: unknown
  try {
    data = parseYaml(found[1] ?? "")
  } catch {
    data = parseYaml(quoteColons(found[1] ?? ""))
  }
  return { data: isRecord(data) ? data : {}, content: text.slice(found[0].length) }
}
