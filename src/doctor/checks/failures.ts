import { existsSync } from "node:fs"
import path from "node:path"
import { shortPath } from "../../load/places.ts"
import { inline } from "../../manage/jsonc-text.ts"
import type { ExaminedPlugin, Finding } from "../report.ts"
import { type Check, entryIn, removeEntry, type Survey } from "./check.ts"
import { findingsIn } from "./source.ts"

type Remedy = Pick<Finding, "check" | "fix" | "repair">

function missingDependency({ source, name }: ExaminedPlugin, missing: string, { place }: Survey): Remedy {
  const check = "missing-dependency"
  if (source.kind === "package")
    return { check, fix: `${name} does not declare it. Try "plugspan update", and tell its author.` }
  const folder = source.key
    ? undefined
    : shortPath(path.join(source.origin, "package.json"), place.directory, place.env)
  return {
    check,
    fix: `Add ${missing} to the dependencies in ${folder ?? "the package.json beside it, and install them"}.`,
  }
}

function missingPath({ source }: ExaminedPlugin): Remedy {
  const meant = source.spec?.replace(/^file:\/\/\/?/, "./")
  if (!meant || meant === source.spec || !existsSync(path.resolve(path.dirname(source.origin), meant)))
    return {
      check: "missing-path",
      fix: "Correct or remove the entry. A relative path starts at its config file's folder.",
    }
  return {
    check: "missing-path",
    fix: `Write "${meant}": file:// starts at the root of the disk.`,
    repair(changes) {
      const entry = entryIn(changes, source)
      entry?.config.set(entry.at, entry.config.raw(entry.at)?.replace(inline(source.spec), () => inline(meant)) ?? "")
    },
  }
}

function remedyFor(plugin: ExaminedPlugin, survey: Survey): Remedy {
  const { detail = "", source } = plugin
  const missing = /Cannot find (?:package|module) ['"]([@\w][^'"]*)|^it imports (\S+), which is not installed/.exec(
    detail,
  )
  if (missing) return missingDependency(plugin, missing[1] ?? missing[2] ?? "", survey)
  if (source.kind === "path" && !existsSync(source.target)) return missingPath(plugin)
  if (detail.includes("needs plugspan")) return { check: "needs-plugspan", repair: survey.setUp }
  if (detail.includes("has this built in"))
    return { check: "built-in", repair: (changes) => removeEntry(changes, source) }
  if (/did not finish within|OpenCode 1 hangs/.test(detail))
    return {
      check: "hanging-start",
      fix: "Return first, and do the waiting inside a hook. Until then: plugspan disable.",
    }
  if (/could not be installed|not installed yet/.test(detail))
    return { check: "not-installed", fix: "Check the name and the version, and that the registry can be reached." }
  const inSource = findingsIn(plugin, survey).find(({ severity }) => severity === "error")
  return { check: "failed", fix: inSource?.fix }
}

/** Says of each plugin that fails why, and what to do. */
export const failures: Check = ({ plugins }, survey) => {
  for (const plugin of plugins.filter(({ state }) => state === "failed"))
    plugin.findings.unshift({ severity: "error", message: plugin.detail ?? "", ...remedyFor(plugin, survey) })
}
