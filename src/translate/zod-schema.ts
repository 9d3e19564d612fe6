// OpenCode 1's own release of zod reads schemas of any zod 4. Later ones call into the schema's copy, and fail on most.
import { registry, toJSONSchema } from "zod-v1/v4/core"

interface ForeignZod {
  _zod: { def: unknown }
  description?: string
  meta?(): Record<string, unknown> | undefined
}

const isZod4 = (value: object): value is ForeignZod => "_zod" in value

/** Each copy of zod keeps descriptions in a registry of its own, so they are gathered through the schemas. */
function gatherNotes(value: unknown, notes: Map<ForeignZod, object>, seen = new Set<object>()): void {
  if (typeof value !== "object" || value === null || seen.has(value)) return
  seen.add(value)
  if (!isZod4(value)) return Object.values(value).forEach((member) => gatherNotes(member, notes, seen))
  const note = { ...value.meta?.(), ...(value.description && { description: value.description }) }
  if (Object.keys(note).length > 0) notes.set(value, note)
  gatherNotes(value._zod.def, notes, seen)
}

/** The JSON Schema of what a plugin's zod schema accepts. */
export function zodToJsonSchema(source: object): Record<string, unknown> {
  const notes = new Map<ForeignZod, object>()
  gatherNotes(source, notes)
  const metadata = registry<Record<string, unknown>>()
  for (const [schema, note] of notes) metadata.add(schema as never, note as never)
  const { $schema: _, ...schema } = toJSONSchema(source as never, { io: "input", metadata, unrepresentable: "any" })
  return schema
}

/** The converter reads only a schema's definition. `z.object` would bring zod's parser into a plugin's bundle. */
export const shapeToJsonSchema = (shape: object): Record<string, unknown> =>
  zodToJsonSchema({ _zod: { def: { type: "object", shape } } })
