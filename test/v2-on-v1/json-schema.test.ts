import { JsonSchema, Schema, SchemaRepresentation } from "effect"
import fc from "fast-check"
import { expect, test } from "vitest"
import { checkInput } from "../../src/v2/tool-schema.ts"

const small = fc.nat(2)
const key = fc.constantFrom("a", "b")
const primitive = fc.constantFrom(null, true, -1, 0, 1, 1.5, 2, "", "a", "ab", "abc", "😀")
const of = (type: string, keywords: object = {}) =>
  fc.record({ type: fc.constant(type), ...keywords }, { requiredKeys: ["type"], noNullPrototype: true })

const { schema, value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    primitive,
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(key, tie("value"), { noNullPrototype: true }),
  ),
  schema: fc.oneof(
    { maxDepth: 2 },
    of("string", { minLength: small, maxLength: small, format: fc.constant("email") }),
    of("number", { minimum: small, exclusiveMaximum: small, multipleOf: fc.constantFrom(0.5, 2) }),
    of("integer", { exclusiveMinimum: small, maximum: small }),
    fc.constantFrom({ type: ["boolean", "null"] }, { enum: ["a", 1, null] }, { const: 0 }, { $ref: "#/$defs/text" }),
    of("array", { items: tie("schema"), minItems: small, maxItems: small, uniqueItems: fc.boolean() }),
    of("object", {
      properties: fc.dictionary(key, tie("schema")),
      required: fc.uniqueArray(key),
      maxProperties: small,
    }),
    of("object", { additionalProperties: tie("schema") }),
    fc
      .tuple(fc.constantFrom("anyOf", "oneOf"), tie("schema"), tie("schema"))
      .map(([name, ...both]) => ({ [name]: both })),
  ),
}))

const accepts = async (input: object, given: unknown) => !(await checkInput({ input } as never, given)).issues

test("a JSON Schema accepts what it does in Effect, which OpenCode 2 checks with", async () => {
  const property = fc.asyncProperty(schema, fc.array(value, { minLength: 20 }), async (own, values) => {
    const input = { ...(own as object), $defs: { text: { type: "string" } } }
    const is = Schema.is(SchemaRepresentation.fromJsonSchemaDocument(JsonSchema.fromSchemaDraft2020_12(input)))
    for (const given of values) expect([given, await accepts(input, given)]).toEqual([given, is(given)])
  })
  await fc.assert(property, { seed: 1, numRuns: 400 })
})

test("as on OpenCode 2, anything passes a schema that has a pattern or cannot be read", async () => {
  const unchecked = [
    { type: "string", pattern: "^a" },
    { type: "string", anyOf: 1 },
  ]
  expect(await Promise.all(unchecked.map((input) => accepts(input, 1)))).toEqual([true, true])
  expect(await accepts({ properties: { pattern: { type: "string" } } }, { pattern: 1 })).toBe(false)
})
