// Plugin tools that have the name of a built-in one.
import { isRecord } from "../../contract/record.ts"
import { BUILTIN_TOOLS, RENAMED_TOOLS } from "../../contract/names.ts"
import type * as V1 from "../../contract/v1.ts"
import type { JsonSchema } from "../../v1/tool-schema.ts"
import type { Bridge } from "./bridge.ts"

export interface Offer {
  plugin: string
  name: string
  description: string
  schema: JsonSchema
  definition: V1.ToolDefinition
}

/** OpenCode 2 hides some of its own tools by name, by the model or the setup. A plugin's tool of that name stays. */
export async function keepOffered({ ctx, reporter }: Bridge, offers: Offer[]): Promise<void> {
  const namesakes = offers.filter(({ name }) => BUILTIN_TOOLS.v2.includes(name) && !BUILTIN_TOOLS.v1.includes(name))
  if (namesakes.length === 0) return
  await ctx.session.hook("context", ({ tools }) => {
    for (const { plugin, name, description, schema } of namesakes) {
      // On OpenCode 1 the built-in for this job has another name, and stays.
      if (tools[name] && RENAMED_TOOLS.some(({ v2 }) => v2 === name))
        reporter.problem({ subject: plugin, cause: `its tool "${name}" takes the place of OpenCode 2's own` })
      // OpenCode 2 drops a name again if the user's rules deny it.
      tools[name] ??= { description, input: schema }
    }
  })
}

/**
 * OpenCode 2's system prompt and the earlier calls of a session still speak of the built-in that a plugin replaced.
 * A call in those terms goes to the plugin's tool.
 */
export async function redirectReplaced({ ctx }: Bridge, offers: Offer[]): Promise<void> {
  const offered = new Map(offers.map(({ name, schema }) => [name, schema.properties as object]))
  const replaced = RENAMED_TOOLS.filter(({ v1, v2 }) => offered.has(v1) && (v1 === v2 || !offered.has(v2)))
  if (replaced.length === 0) return
  await ctx.tool.hook("execute.before", (event) => {
    const tool = replaced.find(({ v2 }) => v2 === event.tool)
    if (!tool) return
    event.tool = tool.v1
    const takes = offered.get(tool.v1) ?? {}
    for (const { v1, v2 } of tool.args) {
      if (!isRecord(event.input) || !(v2 in event.input) || v2 in takes || !(v1 in takes)) continue
      const { [v2]: value, ...rest } = event.input
      event.input = { [v1]: value, ...rest }
    }
  })
}
