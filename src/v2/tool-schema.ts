// A tool's `input` and `output` may be JSON Schema, a Standard Schema such as zod's, or an Effect schema.
import { faultsIn } from "../translate/json-schema.ts"
import { effectFor } from "./effect-module.ts"
import { EDITED_BY, type Tool } from "./tool-editor.ts"

export type JsonSchema = Record<string, unknown>
export interface Issue {
  message: string
  path?: readonly (PropertyKey | { key: PropertyKey })[]
}
export type Checked = { value: unknown; issues?: undefined } | { issues: readonly Issue[] }

export interface Standard {
  vendor: string
  validate(value: unknown): Checked | Promise<Checked>
  jsonSchema?: { input(options: { target: string }): JsonSchema }
}

const isEffectSchema = (schema: unknown): boolean => "ast" in Object(schema) && "pipe" in Object(schema)
const standardOf = (schema: unknown): Standard | undefined =>
  (schema as { "~standard"?: Standard } | undefined)?.["~standard"]

async function toJsonSchema(tool: Tool): Promise<JsonSchema> {
  const { input } = tool
  const standard = standardOf(input)
  if (standard?.jsonSchema) return standard.jsonSchema.input({ target: "draft-2020-12" })
  if (isEffectSchema(input)) {
    const { Schema } = await effectFor(tool[EDITED_BY]?.plugin)
    const { schema, definitions } = Schema.toJsonSchemaDocument(input as never, { onExcessProperty: "error" })
    return Object.keys(definitions).length > 0 ? { ...schema, $defs: definitions } : schema
  }
  if (!standard) return (input ?? {}) as JsonSchema
  if (!("_zod" in Object(input)))
    throw new Error(`a ${standard.vendor} schema of this version cannot become JSON Schema`)
  return (await import("../translate/zod-schema.ts")).zodToJsonSchema(input as object)
}

const converted = new WeakMap<object, JsonSchema>()

/** The JSON Schema that the model is shown. */
export async function inputSchemaOf(tool: Tool): Promise<JsonSchema> {
  const key: object = Object(tool.input)
  const schema = converted.get(key) ?? (await toJsonSchema(tool))
  converted.set(key, schema)
  return schema
}

/** OpenCode 2 lets anything through a schema that has a `pattern`, or that it cannot read. */
function checkerOf(schema: object): Standard | undefined {
  if (JSON.stringify(schema).includes('"pattern":"')) return undefined
  function validate(value: unknown): Checked {
    try {
      const issues = faultsIn(value, schema)
      return issues.length > 0 ? { issues } : { value }
    } catch {
      return { value }
    }
  }
  return { vendor: "JSON Schema", validate }
}

const compiled = new WeakMap<object, Standard | undefined>()

async function compile(schema: object, tool: Tool): Promise<Standard | undefined> {
  if (isEffectSchema(schema)) {
    const { Schema } = await effectFor(tool[EDITED_BY]?.plugin)
    return standardOf(Schema.toStandardSchemaV1(schema as never))
  }
  return checkerOf(schema)
}

export async function checkInput(tool: Tool, value: unknown): Promise<Checked> {
  const schema = tool.input as object | undefined
  if (!schema) return { value }
  if (!compiled.has(schema)) {
    const own = standardOf(schema)
    compiled.set(schema, own && "validate" in own ? own : await compile(schema, tool))
  }
  return (await compiled.get(schema)?.validate(value)) ?? { value }
}

/** An Effect schema encodes a tool's output, where the others only check it. */
export async function checkOutput(tool: Tool, value: unknown): Promise<Checked> {
  if (!isEffectSchema(tool.output)) return (await standardOf(tool.output)?.validate(value)) ?? { value }
  const { Schema } = await effectFor(tool[EDITED_BY]?.plugin)
  return { value: await Schema.encodeUnknownPromise(tool.output as never)(value) }
}
