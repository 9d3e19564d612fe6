import { isRecord } from "../../contract/record.ts"
import { type ToolTranslator } from "../../translate/tools.ts"
import { argumentSchema, type JsonSchema } from "../../v1/tool-schema.ts"
import type { Bridge } from "./bridge.ts"

export function renamedSchema(schema: JsonSchema, tool: string, into: ToolTranslator): JsonSchema {
  const { properties, required } = schema
  if (!isRecord(properties)) return schema
  const names = (list: unknown[]): string[] =>
    Object.keys(into.args(tool, Object.fromEntries(list.map((key) => [key, true]))))
  return {
    ...schema,
    properties: into.args(tool, properties),
    ...(Array.isArray(required) && { required: names(required) }),
  }
}

async function asJsonSchema(parameters: unknown): Promise<JsonSchema | undefined> {
  if (!isRecord(parameters)) return undefined
  if ("_zod" in parameters)
    return isRecord(parameters.shape) ? argumentSchema({ args: parameters.shape } as never) : undefined
  return "ast" in parameters ? undefined : parameters
}

export async function bridgeToolDefinitions(bridge: Bridge): Promise<void> {
  const { ctx, runtime, reporter } = bridge
  await ctx.session.hook("context", async (event) => {
    for (const [name, tool] of Object.entries(event.tools)) {
      const toolID = bridge.tools.v1.name(name)
      const shown = renamedSchema(tool.input, name, bridge.tools.v1)
      const output = { description: tool.description, parameters: shown, jsonSchema: shown }
      await runtime.trigger("tool.definition", { toolID }, output)
      const schema = await asJsonSchema(
        output.jsonSchema === shown ? output.parameters : (output.jsonSchema ?? output.parameters),
      )
      tool.description = output.description
      if (schema) tool.input = renamedSchema(schema, toolID, bridge.tools.v2)
      else
        reporter.problem({
          subject: "tool.definition",
          cause: `the parameters for "${toolID}" are neither JSON Schema nor a zod object`,
        })
    }
  })
}
