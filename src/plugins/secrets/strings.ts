/** `value` with every string in its arrays and objects changed. What has no change is the same object. */
export function mapStrings<Value>(value: Value, change: (text: string, key: string) => string, key = ""): Value {
  if (typeof value === "string") return change(value, key) as Value
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value
  const fields = value as Record<string, unknown>
  let copy: Record<string, unknown> | undefined
  for (const name of Object.keys(fields)) {
    const changed = mapStrings(fields[name], change, Array.isArray(value) ? key : name)
    if (Object.is(changed, fields[name])) continue
    copy ??= Object.assign(Array.isArray(value) ? [] : Object.create(Object.getPrototypeOf(value)), value) as Record<
      string,
      unknown
    >
    copy[name] = changed
  }
  return (copy ?? value) as Value
}
