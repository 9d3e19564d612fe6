// Writes the JSON Schema of plugspan's options from the built-ins' own settings.
import { writeFileSync } from "node:fs"
import { z } from "zod"
import { BUILTINS } from "../src/plugins/index.ts"
import { PERMISSION_ASK } from "../src/plugins/options.ts"

const shape: Record<string, z.ZodType> = { $schema: z.string() }
for (const [name, { summary, settings }] of Object.entries(BUILTINS)) {
  shape[name] = z.union([z.boolean(), (await settings()).default]).describe(summary)
}
shape.permissionAsk = z
  .enum(PERMISSION_ASK)
  .describe("Whether a bridged permission.ask hook may only tighten a decision, or also allow a call")

const options = z.strictObject(shape).partial().meta({ title: "plugspan options" })
const schema = z.toJSONSchema(options, { io: "input", target: "draft-7" })
writeFileSync(new URL("../dist/options.schema.json", import.meta.url), `${JSON.stringify(schema, null, 2)}\n`)
