import path from "node:path"
import { projectOf } from "../files.ts"
import type { Project } from "../model/project.ts"
import type { Fault, Place, Rule } from "../rule.ts"

function* listedAndLocal({ configs, entries, sources }: Project): Iterable<Fault<Place>> {
  const local = entries.filter(({ origin }) => origin === "plugins")
  for (const { at, name, file: listedFile } of configs.flatMap((config) => config.listed)) {
    const listed = entries.find(({ file }) => file === listedFile)
    const twin = local.find(({ file, plugins, passedOn }) => {
      if (file === listedFile || projectOf(file) !== projectOf(at.source.path)) return false
      if (listed)
        return (
          sources.peek(file).text === sources.peek(listed.file).text ||
          plugins.some(({ start }) => start && listed.plugins.some((other) => other.start === start))
        )
      return !!name && (passedOn.includes(name) || path.parse(file).name === path.basename(name))
    })
    if (!twin) continue
    yield {
      at,
      message: `This plugin is also in ${path.relative(projectOf(at.source.path), twin.file)}`,
      consequence: "OpenCode 1 runs both copies, so each hook fires twice.",
      fix: "Keep one of the two.",
    }
  }
}

function* sameId({ entries, sources }: Project): Iterable<Fault<Place>> {
  const first = new Map<string, string>()
  for (const { file, origin, id } of entries) {
    if (origin !== "plugins" || !id) continue
    const key = `${projectOf(file)}\0${id.text}`
    const other = first.get(key)
    if (!other) first.set(key, path.relative(projectOf(file), file))
    else
      yield {
        at: { source: sources.peek(id.file), start: id.start, end: id.end },
        severity: "error",
        message: `${other} has the id "${id.text}" too`,
        consequence: "OpenCode 2 skips this plugin.",
        fix: "Give each plugin its own id.",
      }
  }
}

export default {
  id: "duplicate-plugin",
  severity: "warning",
  summary: "A plugin is both in a folder and in the config, or two have one id",
  *checkProject(project) {
    yield* listedAndLocal(project)
    yield* sameId(project)
  },
} satisfies Rule
