import { VERSIONS } from "../../host/world.ts"
import { readDocuments } from "../../load/documents.ts"
import { denialOf, policiesOf } from "../../load/switches.ts"
import { Changes } from "../../manage/changes.ts"
import { updateMarks } from "../../manage/marks.ts"
import { ownEntry } from "../../manage/self.ts"
import type { Check } from "./check.ts"

const byVersion = new Intl.Collator("en", { numeric: true }).compare

export const hostVersion: Check = ({ generation, version, findings }) => {
  const tested = VERSIONS[generation]
  if (!version)
    findings.push({
      check: "opencode-version",
      severity: "note",
      message: `this OpenCode was not found, so the report is for ${tested}`,
    })
  else if (byVersion(version, tested) > 0)
    findings.push({
      check: "opencode-version",
      severity: "warning",
      message: `OpenCode ${version} is newer than ${tested}, the latest that plugspan was tested with`,
      fix: "If a plugin misbehaves, update plugspan.",
    })
}

/** OpenCode 2 tries each OpenCode 1 plugin itself, and shows "plugin failed", unless a policy leaves it to plugspan. */
export const unmarkedPlugins: Check = async ({ generation, plugins, findings }, { place, setUp }) => {
  if (generation !== "v2" || !plugins.some(({ state }) => state === "bridged")) return
  const own = await ownEntry(new Changes(), place).catch(() => undefined)
  const policies = policiesOf(await readDocuments("v2", place, []), place.env)
  const tried = plugins.filter(({ source }) => !denialOf(source, policies))
  if (own) updateMarks(own.config, tried, place)
  if (!own?.config.notes.some((note) => note.startsWith("+"))) return
  const message = 'OpenCode 2 shows "plugin failed" for bridged plugins, although they run'
  findings.push({ check: "unmarked", severity: "note", message, fix: 'Run "plugspan setup".', repair: setUp })
}
