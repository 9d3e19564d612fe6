import path from "node:path"
import { isConfigFolder, scannedAs } from "../files.ts"
import type { Entry } from "../model/entries.ts"
import type { Survey } from "../model/survey.ts"
import type { Fault, Rule } from "../rule.ts"

function reasonFor(
  { module, origin, plugins }: Entry,
  { configs }: Survey,
): Pick<Fault, "message" | "fix"> | undefined {
  const isScanned = origin === "plugins" && scannedAs(module.path)
  if (isScanned && /\.[jt]s$/.test(module.path)) return undefined
  const { dir, ext, name } = path.parse(module.path)
  if (isScanned) {
    return {
      message: `Neither OpenCode loads ${ext} files from a plugins folder`,
      fix: `Rename it to ${name}${ext.includes("t") ? ".ts" : ".js"}.`,
    }
  }
  if (origin === "plugins" && plugins.every(({ api, dual }) => api === "v1" && !dual)) {
    return {
      message: "OpenCode 1 does not look into the subfolders of plugins/",
      fix: `Move it to plugins/${path.basename(dir)}${ext}, or list its folder under "plugin".`,
    }
  }
  if (origin === "loose" && isConfigFolder(dir))
    return { message: "OpenCode does not load the files at the top of a config folder", fix: "Move it into plugins/." }
  const folder = [dir, path.dirname(dir)].find((each) => /^plugins?$/.test(path.basename(each)))
  const project = origin === "loose" && folder && path.dirname(folder)
  // A folder named opencode is the global config folder, kept elsewhere and linked.
  const isBesideConfig =
    project &&
    !isConfigFolder(project) &&
    path.basename(project) !== "opencode" &&
    configs.some(({ source }) => path.dirname(source.path) === project)
  return isBesideConfig
    ? { message: "A plugins folder beside opencode.json is not scanned", fix: "Move it into .opencode/." }
    : undefined
}

export default {
  id: "skipped-file",
  severity: "error",
  summary: "A plugin lies where OpenCode does not look",
  *check(survey) {
    const listed = new Set(survey.configs.flatMap((config) => config.listed).map(({ file }) => file))
    for (const entry of survey.entries) {
      const {
        module,
        plugins: [plugin],
      } = entry
      const reason = plugin && !listed.has(module.path) && reasonFor(entry, survey)
      const isUsed = (): boolean =>
        (survey.packages.owning(module.path)?.entryFiles.includes(module.path) === true && !!scannedAs(module.path)) ||
        survey.entries.some((other) => other !== entry && other.closure.has(module))
      if (reason && !isUsed())
        yield { at: plugin.export.at, consequence: "The plugin never loads, and nothing says so.", ...reason }
    }
  },
} satisfies Rule
