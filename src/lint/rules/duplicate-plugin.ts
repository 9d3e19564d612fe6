import path from "node:path"
import { projectOf } from "../files.ts"
import type { Survey } from "../model/survey.ts"
import type { Fault, Rule } from "../rule.ts"
import { isNeeded, packageOf } from "../syntax/imports.ts"
import { memberOf, textOf } from "../syntax/values.ts"

function* listedAndLocal({ configs, entries }: Survey): Iterable<Fault> {
  const local = entries.filter(({ origin }) => origin === "plugins")
  for (const { at, name, file } of configs.flatMap((config) => config.listed)) {
    const listed = entries.find(({ module }) => module.path === file)
    const twin = local.find(({ module, plugins }) => {
      if (module === listed?.module || projectOf(module.path) !== projectOf(at.source.path)) return false
      if (listed)
        return (
          module.text === listed.module.text ||
          plugins.some(({ functions: [fn] }) => fn && listed.plugins.some(({ functions }) => functions.includes(fn)))
        )
      const reExports = module.imports.some(
        (each) => packageOf(each.specifier) === name && each.names.length === 0 && isNeeded(module, each),
      )
      return !!name && (reExports || path.parse(module.path).name === path.basename(name))
    })
    if (!twin) continue
    yield {
      at,
      message: `This plugin is also in ${path.relative(projectOf(at.source.path), twin.module.path)}`,
      consequence: "OpenCode 1 runs both copies, so each hook fires twice.",
      fix: "Keep one of the two.",
    }
  }
}

function* sameId({ entries }: Survey): Iterable<Fault> {
  const first = new Map<string, string>()
  for (const { module, origin, plugins } of entries) {
    const definition = origin === "plugins" && plugins.find(({ api }) => api === "v2")?.definition
    const at = definition ? memberOf(definition, "id")?.value : undefined
    const id = textOf(at)
    if (!at || id === undefined) continue
    const key = `${projectOf(module.path)}\0${id}`
    const other = first.get(key)
    if (!other) first.set(key, path.relative(projectOf(module.path), module.path))
    else
      yield {
        at,
        severity: "error",
        message: `${other} has the id "${id}" too`,
        consequence: "OpenCode 2 skips this plugin.",
        fix: "Give each plugin its own id.",
      }
  }
}

export default {
  id: "duplicate-plugin",
  severity: "warning",
  summary: "A plugin is both in a folder and in the config, or two have one id",
  *check(survey) {
    yield* listedAndLocal(survey)
    yield* sameId(survey)
  },
} satisfies Rule
