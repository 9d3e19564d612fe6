import { isRecord } from "../contract/record.ts"
import { closestName } from "../contract/spelling.ts"

export const PERMISSION_ASK = ["tighten", "decide"] as const

export type WrittenSettings = Record<string, unknown>
export type Complain = (cause: string) => void

export function suggestion(written: string, known: readonly string[]): string {
  const meant = closestName(written, known)
  return meant ? `Did you mean "${meant}"?` : `Choose from: ${known.join(", ")}.`
}

function mentionsGuard(written: unknown): boolean {
  const words = JSON.stringify(written)?.match(/[A-Z]?[a-z]+|[A-Z]+/g) ?? []
  return words.some((word) => /guard/i.test(word) || closestName(word, ["guard"]))
}

/** The settings, as written, of each built-in that is on. */
export function readOptions(options: unknown, builtins: string[], complain: Complain): Map<string, WrittenSettings> {
  const enabled = new Map<string, WrittenSettings>()
  const given = isRecord(options) ? options : {}

  // Whoever wrote something like "guard" believes that it is on, so it is, unless it is also plainly off.
  function refuse(cause: string, meantGuard: boolean, settings?: unknown): void {
    const guardStaysOn = meantGuard && given.guard !== false
    if (guardStaysOn && !enabled.has("guard")) enabled.set("guard", isRecord(settings) ? settings : {})
    complain(guardStaysOn ? `${cause} The guard is on all the same.` : cause)
  }

  if (options != null && !isRecord(options)) {
    refuse(`They must be an object such as {"audit": true}, not ${JSON.stringify(options)}.`, mentionsGuard(options))
  }
  for (const [name, value] of Object.entries(given)) {
    if (value === undefined || name === "$schema") continue
    if (name === "permissionAsk") {
      if (PERMISSION_ASK.some((mode) => mode === value)) continue
      complain(`"permissionAsk" must be "tighten" or "decide", not ${JSON.stringify(value)}.`)
    } else if (!builtins.includes(name)) {
      const cause = `There is no option "${name}". ${suggestion(name, [...builtins, "permissionAsk"])}`
      if (mentionsGuard(name)) refuse(cause, value !== false, value)
      else refuse(cause, mentionsGuard(value))
    } else if (value === true || isRecord(value)) {
      enabled.set(name, value === true ? {} : value)
    } else if (value !== false) {
      refuse(`"${name}" must be true, false or an object of settings, not ${JSON.stringify(value)}.`, name === "guard")
    }
  }
  return enabled
}
