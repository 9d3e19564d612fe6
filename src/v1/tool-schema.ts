import type * as V1 from "../contract/v1.ts"

export type JsonSchema = Record<string, unknown>

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null
const isZod4 = (value: unknown): boolean => isObject(value) && "_zod" in value

/** The JSON Schema that the model is shown for a tool's `args`. Arguments that are not zod 4 count as JSON Schema. */
export async function argumentSchema(definition: V1.ToolDefinition): Promise<JsonSchema> {
  const args: Record<string, unknown> = definition.args ?? {}
  if (Object.keys(args).length === 0) return { type: "object", properties: {} }
  if (!Object.values(args).every(isZod4)) {
    const properties = Object.entries(args).filter(([, schema]) => isObject(schema) || typeof schema === "boolean")
    return JSON.parse(
      JSON.stringify({
        type: "object",
        properties: Object.fromEntries(properties),
        required: properties.map(([name]) => name),
      }),
    )
  }
  return (await import("../translate/zod-schema.ts")).shapeToJsonSchema(args)
}
