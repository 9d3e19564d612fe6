import { isDeepStrictEqual } from "node:util"
import { BUILTIN_TOOLS } from "../../contract/names.ts"
import type { Source } from "../../load/options.ts"
import { CONFIG_CONTENT, shortPath } from "../../load/places.ts"
import { identity } from "../../load/sources.ts"
import { toolsInto } from "../../translate/tools.ts"
import { runs } from "../report.ts"
import { type Check, removeEntry } from "./check.ts"

/** A plugin that is listed more than once. A project's entry that only gives a global plugin other options is fine. */
export const repeatedEntries: Check = ({ plugins }, { sources, place }) => {
  const where = ({ spec, origin }: Source): string => `"${spec}" in ${shortPath(origin, place.directory, place.env)}`
  for (const { source: used, findings } of plugins) {
    const entries = sources.filter((entry) => entry.key && identity(entry) === identity(used))
    const last = entries.at(-1)
    for (const entry of entries.slice(0, -1)) {
      if (!last || (entry.origin !== last.origin && entry.target === last.target)) continue
      const isCopy =
        entry.origin === last.origin &&
        entry.key === last.key &&
        entry.target === last.target &&
        isDeepStrictEqual(entry.options, last.options)
      findings.push({
        check: "duplicate",
        severity: "warning",
        message: `it is listed twice: ${[...new Set([entry, last].map(where))].join(", and ")}`,
        fix: "Keep one entry.",
        ...(isCopy && entry.origin !== CONFIG_CONTENT && { repair: (changes) => removeEntry(changes, entry) }),
      })
    }
  }
}

/** Two plugins with one id, as when a package was also copied into a plugins folder. */
export const sharedIds: Check = ({ plugins }) => {
  const running = plugins.filter(runs)
  for (const plugin of running) {
    const first = running.find(({ id }) => id !== undefined && id === plugin.id)
    if (!first || first === plugin) continue
    const message = `${first.name} has the id "${plugin.id}" too, so its hooks may run twice`
    plugin.findings.push({ check: "duplicate", severity: "warning", message, fix: "Keep one of the two." })
  }
}

export const toolCollisions: Check = ({ plugins, generation }) => {
  const running = plugins.filter(runs)
  for (const plugin of running) {
    for (const tool of plugin.tools) {
      const others = running.filter((other) => other !== plugin && other.tools.includes(tool)).map(({ name }) => name)
      if (others.length > 0) {
        const message = `${others.join(" and ")} also has a tool "${tool}", and the model gets only one of them`
        plugin.findings.push({
          check: "tool-collision",
          severity: "warning",
          message,
          fix: "Rename one, or disable a plugin.",
        })
      }
      if (BUILTIN_TOOLS[generation].includes(toolsInto[generation].name(tool)))
        plugin.findings.push({
          check: "tool-collision",
          severity: "note",
          message: `its tool "${tool}" replaces or changes OpenCode's own`,
        })
    }
  }
}
