import { isFolder } from "../../load/sources.ts"
import { isFile } from "../files.ts"
import type { Listed } from "../model/configs.ts"
import type { Project } from "../model/project.ts"
import type { Fault, Rule } from "../rule.ts"

function faultOf({ key, spec, target, file }: Listed, { entries }: Project): Omit<Fault, "at"> | undefined {
  if (!target) return undefined
  const consequence = "The plugin does not load, and OpenCode exits with 0 all the same."
  if (!file && !isFolder(target)) {
    const fix = spec.startsWith("file:///.")
      ? `file:/// starts at the root of the disk. Write "./${spec.slice("file:///".length)}".`
      : "A relative path starts at the folder of this config file."
    return { message: `There is no ${target}`, consequence, fix }
  }
  if (!file)
    return {
      message: `The folder "${spec}" has no index file or package entry`,
      consequence,
      fix: "Name the plugin's module index.ts.",
    }
  const entry = entries.find((each) => each.file === file)
  const isForV2 =
    key === "plugins" || (!!entry?.plugins.length && entry.plugins.every(({ api, dual }) => api === "v2" && !dual))
  if (!isFile(target) || !isForV2 || entry?.origin === "plugins") return undefined
  return {
    message: "OpenCode 2 takes only folders from this list",
    consequence: "It skips the file, with no more than a line in its log.",
    fix: "Make the file the index of a folder and list that, or move it to .opencode/plugins/.",
  }
}

export default {
  id: "config-path",
  severity: "error",
  summary: "A config lists a path that OpenCode cannot load",
  *checkProject(project) {
    for (const listed of project.configs.flatMap((config) => config.listed)) {
      const fault = faultOf(listed, project)
      if (fault) yield { at: listed.at, ...fault }
    }
  },
} satisfies Rule
