import type { ToolContext, ToolEditor } from "@opencode/plugin/promise/tool"
import { isRecord } from "../../contract/record.ts"
import { RENAMED_TOOLS } from "../../contract/names.ts"
import { causeOf } from "../../contract/reporter.ts"
import type * as V1 from "../../contract/v1.ts"
import { asText, resultToV2, type V2Result } from "../../translate/results.ts"
import { toolsInto } from "../../translate/tools.ts"
import { argumentSchema, type JsonSchema } from "../../v1/tool-schema.ts"
import type { Bridge } from "./bridge.ts"
import { keepOffered, redirectReplaced, type Offer } from "./tool-namesakes.ts"
import { storable } from "./tool-results.ts"
import { transformLast } from "./transform.ts"

function contextFor({ ctx, directory, worktree }: Bridge, call: ToolContext): V1.ToolContext & { callID: string } {
  const { sessionID, messageID, agent, id } = call
  return {
    sessionID,
    messageID,
    agent,
    callID: id,
    directory,
    worktree,
    abort: call.signal,
    metadata: ({ title, metadata }) => void call.progress(storable({ ...metadata, title })).catch(() => {}),
    ask: ({ permission, patterns, always = [], metadata }) =>
      ctx.permission.assert({
        sessionID,
        agent,
        action: toolsInto.v2.permission(permission),
        resources: patterns,
        save: always,
        metadata: storable(metadata),
        source: { type: "tool", messageID, id },
      }),
  }
}

function resultOf(returned: V1.ToolResult): V2Result {
  if (!isRecord(returned) || typeof returned.output !== "string") return { content: asText(returned) }
  return resultToV2({ ...returned, title: returned.title ?? "", metadata: storable(returned.metadata) })
}

/** Shows the model the schema, and passes its input on as it came: OpenCode 1 neither validates nor fills in defaults. */
function unchecked(schema: JsonSchema): never {
  const jsonSchema = { input: () => schema, output: () => schema }
  return {
    "~standard": { version: 1, vendor: "plugspan", validate: (value: unknown) => ({ value }), jsonSchema },
  } as never
}

async function offersOf({ runtime, reporter, tools }: Bridge): Promise<Offer[]> {
  const offers: Offer[] = []
  for (const [written, { plugin, definition }] of runtime.tools()) {
    const report = (cause: string): void =>
      reporter.problem({ subject: plugin, cause: `its tool "${written}" ${cause}` })
    try {
      if (typeof definition?.execute !== "function") throw new Error("it has no execute function")
      const name = tools.v2.name(written)
      if (name !== written) reporter.log("info", `plugspan: ${plugin}: its tool "${written}" is offered as "${name}"`)
      offers.push({
        plugin,
        name,
        description: definition.description ?? "",
        schema: await argumentSchema(definition),
        definition,
      })
    } catch (error) {
      report(`cannot be offered: ${causeOf(error)}`)
    }
  }
  return offers
}

export async function bridgeTools(bridge: Bridge): Promise<void> {
  const offers = await offersOf(bridge)
  const offerAll = (tools: ToolEditor): void => {
    // A plugin's `bash` replaces the shell on OpenCode 1. Left in, the original would be a way around it.
    for (const { v1, v2 } of RENAMED_TOOLS) if (v1 !== v2 && offers.some(({ name }) => name === v1)) tools.remove(v2)
    for (const { name, description, schema, definition } of offers) {
      tools.add({
        name,
        description,
        input: unchecked(schema),
        options: { codemode: false, permission: toolsInto.v2.permission(name) },
        execute: async (args, call) =>
          resultOf(
            await bridge.runtime.enter(() => definition.execute((args ?? {}) as never, contextFor(bridge, call))),
          ) as never,
      })
    }
  }
  await bridge.ctx.tool.transform(offerAll)
  // OpenCode 2 adds its browser tools after every plugin's, and would replace one of the same name.
  if (offers.some(({ name }) => name.startsWith("browser_"))) await transformLast(bridge, bridge.ctx.tool, offerAll)
  await keepOffered(bridge, offers)
  await redirectReplaced(bridge, offers)
}
