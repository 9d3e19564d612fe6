// OpenCode 2 mends the slips that models make in a call's input, before any hook sees it.
import { isRecord } from "../contract/record.ts"
import { referenced, type Schema, schemaAt, typeOf } from "../translate/json-schema.ts"
import type { Tool } from "./tool-editor.ts"
import { inputSchemaOf } from "./tool-schema.ts"

const DEEPEST = 6

function parsed(value: unknown): unknown {
  try {
    return typeof value === "string" ? JSON.parse(value) : value
  } catch {
    return value
  }
}

/** The one schema that a reference, or a choice between something and `null`, comes down to. */
function narrowed(value: unknown, schema: Schema, root: Schema): Schema | undefined {
  if (schema.$ref) return referenced(schema, root)
  const { type, anyOf, oneOf } = schema
  const choices = Array.isArray(type) ? type.map((one) => ({ ...schema, type: one })) : (anyOf ?? oneOf ?? [])
  const others = choices.filter((choice) => choice.type !== "null")
  return value !== null && others.length === 1 ? others[0] : undefined
}

/** Models fill an optional member with `null` or `{}` to say nothing. */
function isPlaceholder(value: unknown, schema: Schema): boolean {
  const { type } = schema
  if (typeof type !== "string" || type === "null") return false
  if (["anyOf", "oneOf", "allOf", "enum", "const", "$ref", "nullable"].some((keyword) => keyword in schema))
    return false
  return value === null || (type !== "object" && isRecord(value) && Object.keys(value).length === 0)
}

function isDropped(key: string, value: unknown, schema: Schema): boolean {
  if (schema.allOf || schema.anyOf || schema.oneOf) return false
  const own: unknown = schemaAt(schema, key)
  if (!Object.hasOwn(schema.properties ?? {}, key)) return own === false
  return isRecord(own) && !schema.required?.includes(key) && isPlaceholder(value, own)
}

function repaired(value: unknown, schema: Schema | undefined, root: Schema, depth: number): unknown {
  if (!isRecord(schema) || depth > DEEPEST) return value
  const inner = (member: unknown, by?: Schema): unknown => repaired(member, by, root, depth + 1)
  const { type } = schema
  if (schema.$ref || typeof type !== "string") return inner(value, narrowed(value, schema, root))

  if (type === "boolean") return value === "true" || (value === "false" ? false : value)
  if (type === "number" || type === "integer") {
    const number = typeof value === "string" && value.trim() ? Number(value) : Number.NaN
    return (type === "number" ? Number.isFinite : Number.isSafeInteger)(number) ? number : value
  }
  const whole = type === "object" || type === "array" ? parsed(value) : value
  if (type === "object" && isRecord(whole)) {
    const kept = Object.entries(whole).filter(([key, member]) => !isDropped(key, member, schema))
    return Object.fromEntries(kept.map(([key, member]) => [key, inner(member, schemaAt(schema, key))]))
  }
  if (type !== "array") return value
  if (Array.isArray(whole)) return whole.map((item, at) => inner(item, schemaAt(schema, at)))
  // One item stands for a list of it.
  const items = schema.prefixItems ? undefined : (schema.items as Schema | undefined)
  const item = inner(value, items)
  const fits = items?.type === "integer" ? Number.isSafeInteger(item) : item !== null && items?.type === typeOf(item)
  return fits ? [item] : value
}

/** A tool whose schema cannot be read has its input left as it came. */
export function repairedInput(tool: Tool, input: unknown): Promise<unknown> {
  return inputSchemaOf(tool)
    .then((schema) => (schema.type === "object" ? repaired(input, schema, schema, 0) : input))
    .catch(() => input)
}
