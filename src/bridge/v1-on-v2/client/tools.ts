import { suppliedEffect } from "../../../portable/on-v2.ts"
import type { Routes } from "../../../v1/client.ts"
import type { JsonSchema } from "../../../v1/tool-schema.ts"
import type { Bridge } from "../bridge.ts"
import { renamedSchema } from "../tool-definitions.ts"

interface Input {
  ast?: unknown
  "~standard"?: { jsonSchema?: { input(options: { target: string }): JsonSchema } }
}

/** A tool's input is JSON Schema, a standard schema, or a schema of the `effect` that OpenCode 2 supplies. */
function jsonSchemaOf(input: Input): JsonSchema {
  const standard = input["~standard"]?.jsonSchema
  if (standard) return standard.input({ target: "draft-2020-12" })
  if (!input.ast) return { ...input }
  const { schema, definitions } = suppliedEffect().Schema.toJsonSchemaDocument(input as never)
  return { ...schema, ...(Object.keys(definitions).length > 0 && { $defs: definitions }) }
}

export function toolRoutes(bridge: Bridge): Routes {
  const direct = async (): ReturnType<Bridge["ctx"]["tool"]["list"]> =>
    (await bridge.ctx.tool.list()).filter(({ options }) => options?.codemode === false)
  return {
    "tool.ids": async () => (await direct()).map(({ id }) => bridge.tools.v1.name(id)),
    "tool.list": async () =>
      (await direct()).map(({ id, description, input }) => ({
        id: bridge.tools.v1.name(id),
        description,
        parameters: renamedSchema(jsonSchemaOf(input as Input), id, bridge.tools.v1),
      })),
  }
}
