import type { core, ZodObject, ZodType } from "zod"
import { isRecord } from "../contract/record.ts"
import { type Complain, suggestion, type WrittenSettings } from "./options.ts"

interface Fault {
  path: PropertyKey[]
  cause: string
}

function faultsOf(issue: core.$ZodIssue, schema: ZodType): Fault[] {
  if (issue.code !== "unrecognized_keys") return [{ path: issue.path, cause: `${issue.message}.` }]
  const known = issue.path.length === 0 ? Object.keys((schema as ZodObject).shape ?? {}) : []
  return issue.keys.map((key) => ({
    path: [...issue.path, key],
    cause: `There is no such setting.${known.length > 0 ? ` ${suggestion(key, known)}` : ""}`,
  }))
}

// A faulty entry of a list or table goes whole: without one of its fields, an exception could allow more.
function without(settings: WrittenSettings, faults: Fault[]): WrittenSettings {
  const kept = Object.entries(settings).flatMap(([key, value]) => {
    const entries = faults.filter(({ path }) => path[0] === key).map(({ path }) => path[1])
    if (entries.length === 0) return [[key, value]]
    const sound = (entry: PropertyKey): boolean => !entries.includes(entry)
    if (!entries.every((entry) => entry !== undefined && Object.hasOwn(Object(value), entry))) return []
    if (Array.isArray(value)) return [[key, value.filter((_, index) => sound(index))]]
    return isRecord(value) ? [[key, Object.fromEntries(Object.entries(value).filter(([name]) => sound(name)))]] : []
  })
  return Object.fromEntries(kept)
}

/** Names each wrong setting, and returns the others with their defaults. */
export function usableSettings(name: string, schema: ZodType, written: WrittenSettings, complain: Complain): unknown {
  const result = schema.safeParse(written)
  if (result.success) return result.data
  const faults = result.error.issues.flatMap((issue) => faultsOf(issue, schema))
  for (const { path, cause } of faults) complain(`"${[name, ...path].join(".")}" is ignored. ${cause}`)
  if (faults.some(({ path }) => !Object.hasOwn(written, path[0] ?? ""))) return schema.parse({})
  return usableSettings(name, schema, without(written, faults), complain)
}
