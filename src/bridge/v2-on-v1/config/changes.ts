import { isRecord } from "../../../contract/record.ts"

/** The members of `now` that differ from `before`, nested objects included. */
export function changesFrom<Value extends object>(before: Value | undefined, now: Value): Partial<Value> {
  const changes = Object.entries(now).flatMap(([key, value]) => {
    const old: unknown = before?.[key as keyof Value]
    if (JSON.stringify(old) === JSON.stringify(value)) return []
    return [[key, isRecord(old) && isRecord(value) ? changesFrom(old, value) : value]]
  })
  return Object.fromEntries(changes)
}
