import { fileURLToPath } from "node:url"
import { lastStartIn, type LogLine } from "../opencode-log.ts"
import type { ExaminedPlugin } from "../report.ts"
import type { Check } from "./check.ts"

const ABOUT_PLUGINS =
  /^(failed to (load|reload|restore|install) plugin|disabled plugin|plugin config hook failed|configured plugin path)/
const OWN = /^plugspan: (.+?): (.+)/s
const LONGEST = 300

function faultIn(line: LogLine): { subject?: string; cause: string } | undefined {
  const { message = "", target, path, cause, error } = line
  const [, subject, own] = OWN.exec(message) ?? []
  if (own) return { subject, cause: own }
  if (!ABOUT_PLUGINS.test(message)) return undefined
  const named = target ?? path ?? line["plugin.id"]
  // The rest is Effect's wrapping and a stack.
  const detail = (cause ?? error)?.replace(/^Cause\(\[\w+\(|\)\]\)$/g, "").split(/\n| \(cause: /)[0]
  return {
    subject: named?.startsWith("file:///") ? fileURLToPath(named) : named,
    cause: detail ? `${message}: ${detail}` : message,
  }
}

const isCalled = ({ name, id, source, file }: ExaminedPlugin, subject?: string): boolean =>
  subject !== undefined && [name, id, source.target, file].includes(subject)

/** What OpenCode itself logged at its last start here, unless this report says it already. */
export const loggedErrors: Check = ({ generation, plugins, findings }, { place }) => {
  const seen = new Set<string>()
  for (const line of lastStartIn(generation, place.worktree, place.env)) {
    const { subject, cause } = faultIn(line) ?? {}
    if (!cause || seen.size === seen.add(`${subject} ${cause}`).size) continue
    const plugin = plugins.find((each) => isCalled(each, subject))
    // OpenCode tries and refuses each plugin that plugspan then runs.
    const isExpected = plugin?.state === "bridged" && !line.message?.startsWith("plugspan")
    if (isExpected || plugin?.findings.some(({ message }) => message === cause)) continue
    const message = `the log of ${line.timestamp} says: ${plugin || !subject ? "" : `${subject}: `}${cause.slice(0, LONGEST)}`
    const fix = plugin?.state === "failed" ? undefined : "If you have mended that since, restart OpenCode."
    ;(plugin?.findings ?? findings).push({ check: "log", severity: "warning", message, fix })
  }
}
