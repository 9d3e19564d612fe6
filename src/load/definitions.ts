import { existsSync } from "node:fs"
import path from "node:path"
import { causeOf, type Problem } from "../contract/reporter.ts"
import { findFiles } from "../platform/yaml-and-glob.ts"
import type { Json } from "./documents.ts"
import { readMarkdown } from "./markdown.ts"

/** Each kind lies in a folder of its name, singular or plural. `body` is the member that the file's text becomes. */
const KINDS = [
  { key: "command", pattern: "**/*.md", body: "template" },
  { key: "agent", pattern: "**/*.md", body: "prompt" },
  { key: "mode", pattern: "*.md", body: "prompt" },
]

/** The commands and agents that a config folder holds as Markdown files, in the shape of a config. */
export async function definitionsIn(configFolder: string, problems: Problem[]): Promise<Json> {
  const config: Record<string, Json> = {}
  for (const { key, pattern, body } of KINDS) {
    for (const folder of [key, `${key}s`].map((name) => path.join(configFolder, name)).filter(existsSync)) {
      for (const file of await findFiles(pattern, folder)) {
        const name = path.relative(folder, file).replaceAll(path.sep, "/")
        try {
          const { data, content } = readMarkdown(file)
          config[key] = { ...config[key], [name.slice(0, -".md".length)]: { ...data, [body]: content.trim() } }
        } catch (error) {
          problems.push({ subject: file, cause: `this file was skipped: ${causeOf(error).split("\n")[0]}` })
        }
      }
    }
  }
  return config
}
