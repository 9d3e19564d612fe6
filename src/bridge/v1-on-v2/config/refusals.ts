import type { Reporter } from "../../../contract/reporter.ts"

export interface Refusal {
  plugin: string
  setting: string
  reason: string
  /** Only logged, because the user loses nothing that worked on OpenCode 1. */
  quiet?: boolean
}

const NAMED = 3

function sentence(settings: readonly string[], reason: string): string {
  if (settings.length === 1) return `its setting ${settings[0]} has no effect: ${reason}`
  const more = settings.length > NAMED ? ` and ${settings.length - NAMED} more` : ""
  return `its settings ${settings.slice(0, NAMED).join(", ")}${more} have no effect: ${reason}`
}

/** Reports settings that have no effect. Those that a plugin made for one reason at one time share a line. */
export function refusalsTo(reporter: Reporter): (refusal: Refusal) => void {
  const groups = new Map<string, string[]>()
  return ({ plugin, setting, reason, quiet }) => {
    const key = JSON.stringify([plugin, reason, quiet])
    const group = groups.get(key)
    if (group) return void group.push(setting)
    const settings = [setting]
    groups.set(key, settings)
    queueMicrotask(() => {
      groups.delete(key)
      const cause = sentence(settings.toSorted(), reason)
      if (quiet) reporter.log("warn", `plugspan: ${plugin}: ${cause}`)
      else reporter.problem({ subject: plugin, cause })
    })
  }
}
