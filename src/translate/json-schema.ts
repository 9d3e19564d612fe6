// Checks a value against the keywords of JSON Schema that OpenCode 2 checks. That leaves out `format`.
import { isDeepStrictEqual } from "node:util"
import { isRecord } from "../contract/record.ts"

export interface Schema {
  [keyword: string]: unknown
  type?: string | string[]
  enum?: unknown[]
  pattern?: string
  required?: string[]
  properties?: Record<string, Schema>
  prefixItems?: Schema[]
  allOf?: Schema[]
  anyOf?: Schema[]
  oneOf?: Schema[]
}
export interface Fault {
  path: (string | number)[]
  message: string
}

const BOUNDS: Record<string, [type: string, holds: (size: number, bound: number) => boolean, expected: string]> = {
  minimum: ["number", (size, bound) => size >= bound, "a value greater than or equal to #"],
  maximum: ["number", (size, bound) => size <= bound, "a value less than or equal to #"],
  exclusiveMinimum: ["number", (size, bound) => size > bound, "a value greater than #"],
  exclusiveMaximum: ["number", (size, bound) => size < bound, "a value less than #"],
  multipleOf: ["number", (size, bound) => +(size / bound).toPrecision(15) % 1 === 0, "a multiple of #"],
  minLength: ["string", (size, bound) => size >= bound, "a length of at least #"],
  maxLength: ["string", (size, bound) => size <= bound, "a length of at most #"],
  minItems: ["array", (size, bound) => size >= bound, "at least # items"],
  maxItems: ["array", (size, bound) => size <= bound, "at most # items"],
  minProperties: ["object", (size, bound) => size >= bound, "at least # properties"],
  maxProperties: ["object", (size, bound) => size <= bound, "at most # properties"],
}

export const typeOf = (value: unknown): string =>
  value === null ? "null" : Array.isArray(value) ? "array" : typeof value

function sizeOf(value: unknown): number {
  if (typeof value === "number") return value
  return (typeof value === "string" ? [...value] : Object.keys(value as object)).length
}

/** What a `$ref` within the document points to. */
export function referenced({ $ref }: Schema, root: Schema): Schema | undefined {
  if (typeof $ref !== "string" || !$ref.startsWith("#/")) return undefined
  const keys = $ref.slice(2).split("/")
  return keys.reduce((node, key) => node?.[key.replaceAll("~1", "/").replaceAll("~0", "~")] as Schema, root)
}

/** The schema of an array's item or an object's member. */
export function schemaAt(schema: Schema, key: string | number): Schema | undefined {
  const { properties = {}, patternProperties, additionalProperties, prefixItems, items, additionalItems } = schema
  if (typeof key === "number")
    return Array.isArray(items) ? (items[key] ?? additionalItems) : (prefixItems?.[key] ?? (items as Schema))
  if (Object.hasOwn(properties, key)) return properties[key]
  return patternProperties ? undefined : (additionalProperties as Schema)
}

/** What the value itself should have been, apart from its members. */
function expectations(value: unknown, schema: Schema): string[] {
  const [type, types] = [typeOf(value), [schema.type ?? []].flat()]
  const choices = "const" in schema ? [schema.const] : schema.enum
  if (choices && !choices.some((choice) => choice === value || isDeepStrictEqual(choice, value)))
    return [choices.map((choice) => JSON.stringify(choice)).join(" | ")]

  const expected: string[] = []
  if (types.length > 0 && !types.includes(type)) {
    if (type !== "number" || !types.includes("integer")) return [types.join(" | ")]
    if (!Number.isSafeInteger(value)) expected.push("an integer")
  }
  for (const [keyword, [of, holds, text]] of Object.entries(BOUNDS)) {
    const bound = schema[keyword]
    if (of === type && typeof bound === "number" && !holds(sizeOf(value), bound))
      expected.push(text.replace("#", `${bound}`))
  }
  if (typeof value === "string" && schema.pattern && !new RegExp(schema.pattern, "u").test(value))
    expected.push(`${schema.title ?? schema.pattern}`)
  if (
    Array.isArray(value) &&
    schema.uniqueItems &&
    new Set(value.map((item) => JSON.stringify(item))).size < value.length
  )
    expected.push("unique items")
  return expected
}

function unionFaults(outcomes: Fault[][], path: Fault["path"]): Fault[] {
  if (outcomes.some((faults) => faults.length === 0)) return []
  // A branch that got further than the value's type says more than those that did not.
  const inner = outcomes.flat().filter((fault) => fault.path.length > path.length)
  const expected = new Set(outcomes.flat().map(({ message }) => message.replace("Expected ", "")))
  return inner.length > 0 ? inner : [{ path, message: `Expected ${[...expected].join(" | ")}` }]
}

export function faultsIn(value: unknown, schema: unknown, root = schema as Schema, path: Fault["path"] = []): Fault[] {
  if (schema === false) return [{ path, message: "Unexpected value" }]
  if (!isRecord(schema)) return []
  const { allOf = [], anyOf, oneOf, required } = schema as Schema
  const against = (other: unknown): Fault[] => faultsIn(value, other, root, path)
  const members = Array.isArray(value) ? [...value.entries()] : isRecord(value) ? Object.entries(value) : []
  const missing = isRecord(value) && Array.isArray(required) ? required.filter((key) => !Object.hasOwn(value, key)) : []
  const alternatives = oneOf?.map(against)
  const ambiguous = alternatives && alternatives.filter((faults) => faults.length === 0).length > 1
  return [
    ...expectations(value, schema).map((expected) => ({ path, message: `Expected ${expected}` })),
    ...missing.map((key) => ({ path: [...path, key], message: "Missing key" })),
    ...members.flatMap(([key, member]) => faultsIn(member, schemaAt(schema, key), root, [...path, key])),
    ...[referenced(schema, root), ...allOf].flatMap(against),
    ...[anyOf?.map(against), alternatives].flatMap((outcomes) => (outcomes ? unionFaults(outcomes, path) : [])),
    ...(ambiguous ? [{ path, message: "Expected exactly one member to match" }] : []),
  ]
}
