import { toolsInto } from "../../../translate/tools.ts"
import type { Entry } from "../format.ts"

export interface Filter {
  tool?: string[]
  outcome?: string[]
  agent?: string[]
  session?: string[]
  since?: string
  until?: string
  grep?: string
}

export interface Matcher {
  /** A quick look at the unparsed line, which never turns down one that matches. */
  mayMatch(line: string): boolean
  matches(entry: Entry): boolean
}

const UNIT_MS: Record<string, number> = { s: 1e3, m: 60e3, h: 3600e3, d: 86_400e3, w: 604_800e3 }
const DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d.*))?$/

/** A time as the log writes it, from an age such as `2h` or a date, which is local unless it names its zone. */
export function timeOf(written: string): string {
  const [, count, unit = ""] = /^(\d+(?:\.\d+)?)([smhdw])$/.exec(written) ?? []
  const [, day, clock = "00:00"] = DATE.exec(written) ?? []
  const exists = day !== undefined && new Date(day).toJSON()?.startsWith(day)
  const time = new Date(exists ? `${day}T${clock}` : Date.now() - Number(count) * Number(UNIT_MS[unit]))
  if (Number.isNaN(time.getTime()))
    throw new Error("Use an age such as 30m, 2h or 7d, or a date such as 2027-01-31T14:00.")
  return time.toISOString()
}

function contains(value: unknown, text: string): boolean {
  if (typeof value === "string") return value.includes(text)
  return typeof value === "object" && value !== null && Object.values(value).some((part) => contains(part, text))
}

export function matcherOf({ since, until, grep, ...filter }: Filter): Matcher {
  const wanted = { ...filter, tool: filter.tool?.flatMap((tool) => [tool, toolsInto.v2.name(tool)]) }
  const fields = (["tool", "outcome", "agent", "session"] as const).flatMap((name) => {
    const values = wanted[name]
    return values ? [{ name, values }] : []
  })
  const inJson = (text: string): string => JSON.stringify(text).slice(1, -1)
  const needles = [...fields.map(({ values }) => values), ...(grep ? [[grep]] : [])].map((values) => values.map(inJson))
  return {
    mayMatch: (line) => needles.every((anyOf) => anyOf.some((needle) => line.includes(needle))),
    matches: (entry) =>
      fields.every(({ name, values }) => values.includes(entry[name])) &&
      (!since || entry.time >= since) &&
      (!until || entry.time < until) &&
      (!grep || contains([entry.input, entry.error], grep)),
  }
}
