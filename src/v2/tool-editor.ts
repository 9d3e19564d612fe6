import type { RunningPlugin } from "./running.ts"

export interface ToolContext {
  sessionID: string
  agent: string
  messageID: string
  id: string
  signal: AbortSignal
  progress(update: Record<string, unknown>): Promise<void>
}

export interface ToolDefinition {
  name: string
  description: string
  /** JSON Schema, a Standard Schema such as zod's, or an Effect schema. */
  input: unknown
  output?: unknown
  options?: { namespace?: string; permission?: string; codemode?: boolean }
  execute(input: unknown, context: ToolContext): unknown
}

/** Stays out of JSON, and survives a spread. */
export const EDITED_BY = Symbol("edited by")

export interface Tool extends ToolDefinition {
  /** The name that the model calls. */
  id: string
  /** The last plugin to add or update the tool. A host's untouched tool has none. */
  [EDITED_BY]?: RunningPlugin
}

export interface ToolEditor {
  list(): Tool[]
  get(id: string): Tool | undefined
  namespace(namespace: { name: string; description: string }): void
  add(tool: ToolDefinition): void
  update(id: string, change: (tool: Tool) => void): void
  remove(id: string): void
}

function idOf({ name, options }: ToolDefinition): string {
  const own = name.replace(/[^\w-]/g, "_")
  return options?.namespace === undefined ? own : `${options.namespace.replaceAll(".", "_")}_${own}`
}

function faultIn(tool: ToolDefinition): string | undefined {
  const namespace = tool.options?.namespace
  if (typeof tool.name !== "string" || tool.name === "") return "it has no name"
  if (namespace !== undefined && !/^[\w-]+(\.[\w-]+)*$/.test(namespace)) return `"${namespace}" is no valid namespace`
  if (typeof tool.description !== "string") return "it has no description"
  if (typeof tool.execute !== "function") return "it has no execute function"
  if (tool.options?.codemode === false && idOf(tool) === "execute") return "that name is reserved"
  return undefined
}

export function toolEditor(tools: Map<string, Tool>, owner?: RunningPlugin): ToolEditor {
  const copy = <Value extends ToolDefinition>(tool: Value): Value => ({
    ...tool,
    options: tool.options && { ...tool.options },
  })
  function put(tool: ToolDefinition, id?: string): void {
    const fault = faultIn(tool)
    if (fault) return owner?.report(`its tool "${tool.name}" is skipped: ${fault}`)
    id ??= idOf(tool)
    tools.set(id, { ...copy(tool), id, [EDITED_BY]: owner })
  }
  return {
    list: () => [...tools.values()],
    get: (id) => tools.get(id),
    // A namespace's description is only ever shown in code mode.
    namespace: () => {},
    add: (tool) => put(tool),
    remove: (id) => void tools.delete(id),
    update(id, change) {
      const before = tools.get(id)
      if (!before) return
      const tool = copy(before)
      change(tool)
      put({ ...tool, name: before.name }, id)
    },
  }
}
