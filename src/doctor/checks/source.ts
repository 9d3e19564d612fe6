import fs from "node:fs"
import path from "node:path"
import { type Finding as SourceFinding, lintPaths } from "../../lint/index.ts"
import type { Source } from "../../load/options.ts"
import { shortPath } from "../../load/places.ts"
import { nameOf, PLUGIN_FOLDERS } from "../../load/sources.ts"
import { allLayers, type Workplace } from "../../manage/scope.ts"
import { isWithin } from "../../platform/folders.ts"
import { type ExaminedPlugin, type Finding, runs } from "../report.ts"
import type { Check, Survey } from "./check.ts"

/** Whether a plugin loads, and which hooks it has, was seen by starting it. */
const SEEN_BY_STARTING = new Set(
  "config-path event-as-hook git-install missing-import no-hooks-returned non-function-export package-entry permission-ask plugin-shape skipped-file syntax undeclared-import unknown-hook".split(
    " ",
  ),
)
const ONLY_ON_V1 = new Set(["exported-helper", "startup-hang"])
const ABOUT_CONFIG = new Set(["duplicate-plugin", "twin-config"])

/** Lints the user's config and local plugins, and the folders that plugins are put in by mistake. */
export async function lintOwnFiles(sources: readonly Source[], place: Workplace): Promise<SourceFinding[]> {
  const paths = [
    ...allLayers("file", place),
    ...allLayers("folder", place),
    ...PLUGIN_FOLDERS.map((name) => path.join(place.worktree, name)),
    ...sources
      .filter(({ kind, target }) => kind === "path" && /\.[cm]?[jt]sx?$/.test(target))
      .map(({ target }) => target),
  ].filter((name) => fs.existsSync(name) && path.basename(name) !== "config.json")
  // It refuses paths that hold nothing to read.
  const result = await lintPaths(paths, { cwd: place.directory }).catch(() => undefined)
  return result?.findings ?? []
}

const holds = ({ source: { target } }: ExaminedPlugin, file: string): boolean => isWithin(target, file)

export function findingsIn(plugin: ExaminedPlugin, { linted }: Survey): SourceFinding[] {
  return linted.filter(({ file }) => holds(plugin, file))
}

function asFinding({ rule, file, line, message, consequence, fix }: SourceFinding, { place }: Survey): Finding {
  const where = `${shortPath(file, place.directory, place.env)}:${line}`
  return { check: rule, severity: "warning", message: `${where}: ${message}. ${consequence}`, fix }
}

function skipped({ file, message, fix }: SourceFinding, place: Workplace): ExaminedPlugin {
  const source: Source = { kind: "path", target: file, origin: path.dirname(file) }
  const renamed = file.replace(/\.m([jt]s)$/, ".$1")
  const repair: Finding["repair"] = (changes) =>
    changes.also(file, `renamed to ${path.basename(renamed)}`, () => fs.renameSync(file, renamed))
  const canRename = fix.startsWith("Rename") && !fs.existsSync(renamed)
  const findings: Finding[] = [{ check: "skipped-path", severity: "error", message, fix, ...(canRename && { repair }) }]
  return { name: nameOf(source, place), source, state: "failed", detail: message, hooks: [], tools: [], findings }
}

/** Adds the plugins that lie where OpenCode does not look, and the faults in the source of those that run. */
export const source: Check = (report, survey) => {
  for (const found of survey.linted) {
    const owner = report.plugins.find((plugin) => holds(plugin, found.file))
    const applies =
      found.severity === "error" &&
      !SEEN_BY_STARTING.has(found.rule) &&
      (report.generation === "v1" || !ONLY_ON_V1.has(found.rule))
    if (found.rule === "skipped-file" && !owner) report.plugins.push(skipped(found, survey.place))
    else if (owner && runs(owner) && applies) owner.findings.push(asFinding(found, survey))
    else if (!owner && ABOUT_CONFIG.has(found.rule)) report.findings.push(asFinding(found, survey))
  }
}
