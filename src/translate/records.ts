import { isRecord } from "../contract/record.ts"

/** Leaves out the members that are undefined: OpenCode 2's schemas refuse them, and they would overwrite values. */
export function defined<Value extends object>(value: Value): Value {
  return Object.fromEntries(Object.entries(value).filter(([, member]) => member !== undefined)) as Value
}

export function mapValues<From, To>(
  record: Readonly<Record<string, From>> | undefined,
  convert: (value: From, key: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record ?? {}).map(([key, value]) => [key, convert(value, key)]))
}

/** Lays `over` on `base`, joining nested objects. Neither is changed. */
export function merged<Value extends object>(base: Value | undefined, over: Value | undefined): Value {
  const under: Record<string, unknown> = { ...base }
  const joined = mapValues(defined({ ...over }) as Record<string, unknown>, (value, key) =>
    isRecord(value) && isRecord(under[key]) ? merged(under[key], value) : value,
  )
  return { ...under, ...joined } as Value
}
