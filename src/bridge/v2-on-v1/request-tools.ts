// A request's `tools`. OpenCode 1 has described them before the hook runs, so an edit is made in the request's body.
import type { ModelRef } from "@opencode/client"
import { isRecord } from "../../contract/record.ts"
import { actionOf } from "../../translate/permissions.ts"
import { isWhollyDenied } from "../../v2/permission-rules.ts"
import type { Aliases } from "./aliases.ts"
import type { Bridge } from "./bridge.ts"
import type { ToolNames } from "./tool-names.ts"
import type { Tools } from "./tools.ts"

interface Shown {
  description: string
  input: Record<string, unknown>
}
interface Listed {
  id: string
  description: string
  parameters: Record<string, unknown>
}
/** By OpenCode 1's names. */
export type ToolEdits = Map<string, Partial<Shown>>

/** Where each provider's protocol keeps a tool's schema. */
const SCHEMA_KEYS = ["parameters", "input_schema", "parametersJsonSchema"]

function withArguments(schema: Shown["input"], rename: <Args>(args: Args) => Args): Shown["input"] {
  const { properties, required } = schema
  const keys = Array.isArray(required) && Object.keys(rename(Object.fromEntries(required.map((key) => [key, true]))))
  return { ...schema, ...(isRecord(properties) && { properties: rename(properties) }), ...(keys && { required: keys }) }
}

export class ToolView {
  #listed: Listed[]
  #names: ToolNames
  #shown?: Record<string, Shown>
  #given = new Map<Listed, Shown>()

  constructor(listed: Listed[], names: ToolNames) {
    this.#listed = listed
    this.#names = names
  }

  get tools(): Record<string, Shown> {
    return (this.#shown ??= Object.fromEntries(
      this.#listed.map((tool) => {
        const shown = { description: tool.description, input: structuredClone(this.#inputOf(tool)) }
        this.#given.set(tool, shown)
        return [this.#names.intoV2.name(tool.id), shown]
      }),
    ))
  }

  set tools(tools: Record<string, Shown>) {
    this.#shown = tools
  }

  afresh(): ToolView {
    return new ToolView(this.#listed, this.#names)
  }

  /** What the hooks did, by OpenCode 1's names. A tool is renamed by moving its entry. */
  changes(): { removed: string[]; renamed: Aliases; edits: ToolEdits } {
    const changes = { removed: [] as string[], renamed: new Map<string, string>(), edits: new Map() as ToolEdits }
    const shown = this.#shown
    if (!shown) return changes
    for (const tool of this.#listed) {
      const id = this.#names.intoV2.name(tool.id)
      const name = shown[id] ? id : Object.keys(shown).find((key) => shown[key] === this.#given.get(tool))
      const now = name && shown[name]
      if (!now) {
        changes.removed.push(tool.id)
        continue
      }
      if (name !== id) changes.renamed.set(tool.id, name)
      const edit: Partial<Shown> = {}
      if (now.description !== tool.description) edit.description = now.description
      if (JSON.stringify(now.input) !== JSON.stringify(this.#inputOf(tool))) {
        edit.input = withArguments(now.input, (args) => this.#names.intoV1.args(id, args))
      }
      if (Object.keys(edit).length > 0) changes.edits.set(tool.id, edit)
    }
    return changes
  }

  #inputOf({ id, parameters }: Listed): Shown["input"] {
    return withArguments(parameters, (args) => this.#names.intoV2.args(id, args))
  }
}

/** Gives the tools that an agent is offered, but for those of MCP servers, which OpenCode 1 does not list. */
export function toolViews(
  bridge: Bridge,
  tools: Tools,
): (sessionID: string, agent: string, model: ModelRef) => Promise<ToolView> {
  const { names } = bridge
  const byModel = new Map<string, Listed[]>()
  bridge.runtime.onChange((catalog) => catalog === "tool" && byModel.clear())
  return async (sessionID, agent, { providerID: provider, id: model }) => {
    const key = `${provider}/${model}`
    const listed =
      byModel.get(key) ?? (await bridge.api<Listed[]>("GET", "/experimental/tool", { query: { provider, model } }))
    byModel.set(key, listed)
    const rules = await bridge.sessions.rules(sessionID, agent)
    const hidden = new Set(["invalid", ...(await tools.hidden(sessionID, agent)).map(names.intoV1.name)])
    // A plugin's tool is listed after the built-in one that it replaces.
    const latest = new Map(listed.map((tool) => [tool.id, tool]))
    return new ToolView(
      [...latest.values()].filter(({ id }) => !hidden.has(id) && !isWhollyDenied(rules, actionOf(id))),
      names,
    )
  }
}

/** Edits the tools in a request's JSON body, whatever its protocol. */
export function editTools(node: unknown, edits: ToolEdits): void {
  if (typeof node !== "object" || node === null) return
  const tool = node as Record<string, unknown>
  const edit = typeof tool.name === "string" && "description" in tool && edits.get(tool.name)
  if (!edit) return Object.values(node).forEach((member) => editTools(member, edits))
  tool.description = edit.description ?? tool.description
  if (!edit.input) return
  if (isRecord(tool.inputSchema)) tool.inputSchema.json = edit.input
  for (const key of SCHEMA_KEYS) if (key in tool) tool[key] = edit.input
}
