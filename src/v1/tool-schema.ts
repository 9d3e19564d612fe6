import type * as V1 from "../contract/v1.ts"

export type JsonSchema = Record<string, unknown>

interface ForeignZod {
  _zod: { def: unknown }
  description?: string
  meta?(): Record<string, unknown> | undefined
}

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null
const isZod4 = (value: unknown): value is ForeignZod => isObject(value) && "_zod" in value

/** Each copy of zod keeps descriptions in a registry of its own, so they are gathered through the schemas. */
function gatherNotes(value: unknown, notes: Map<ForeignZod, object>, seen = new Set<object>()): void {
  if (!isObject(value) || seen.has(value)) return
  seen.add(value)
  if (!isZod4(value)) return Object.values(value).forEach((member) => gatherNotes(member, notes, seen))
  const note = { ...value.meta?.(), ...(value.description && { description: value.description }) }
  if (Object.keys(note).length > 0) notes.set(value, note)
  gatherNotes(value._zod.def, notes, seen)
}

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
  // OpenCode 1's own release reads schemas of any zod 4. Later ones call into the schema's copy, and fail on most.
  const { z } = await import("zod-v1")
  const notes = new Map<ForeignZod, object>()
  gatherNotes(args, notes)
  const metadata = z.registry<Record<string, unknown>>()
  for (const [schema, note] of notes) metadata.add(schema as never, note as never)
  const { $schema: _, ...schema } = z.toJSONSchema(z.object(args as never), {
    io: "input",
    metadata,
    unrepresentable: "any",
  })
  return schema
}
