import { RENAMED_TOOLS } from "../../contract/names.ts"
import { toolsInto, type ToolTranslator } from "../../translate/tools.ts"
import type { Catalogs } from "../../v2/catalogs.ts"
import type { Tool } from "../../v2/tool-editor.ts"

/** Marks the `execute` of a tool that OpenCode 1 runs itself. */
export const RUN_BY_HOST = Symbol("run by host")
const SUFFIX = "_tool"
/** OpenCode 1 takes no tool after its first request, so it is given spare ones for those that come later. */
export const SPARES = Array.from({ length: 16 }, (_, at) => `plugspan_spare_${at + 1}`)
const TAKEN_ON_V1 = new Set(RENAMED_TOOLS.filter(({ v1, v2 }) => v1 !== v2).map(({ v1 }) => v1))

/** A plugin's tool that replaces a built-in one is still called with OpenCode 1's argument names at times. */
export function withArgumentsOf(tool: Tool, args: Record<string, unknown>): Record<string, unknown> {
  const { properties, shape, fields } = Object(tool.input)
  const declared: object = properties ?? shape ?? fields ?? {}
  const pairs = RENAMED_TOOLS.find(({ v2 }) => v2 === tool.id)?.args ?? []
  const meant = pairs.filter(({ v1, v2 }) => v1 in args && !(v1 in declared) && v2 in declared && !(v2 in args))
  return meant.reduce((given, { v1, v2 }) => {
    const { [v1]: value, ...others } = given
    return { ...others, [v2]: value }
  }, args)
}

export const isHostTool = (tool: Tool): boolean => RUN_BY_HOST in tool

/**
 * Translates tool names and arguments, plugin tools included. Those keep their own arguments, and one called `task`
 * is offered as `task_tool`, since it does not replace that tool on OpenCode 2 either.
 */
export class ToolNames {
  readonly intoV1: ToolTranslator
  readonly intoV2: ToolTranslator
  /** By spare: the tool that has taken it. */
  readonly late = new Map<string, string>()
  #catalogs: Catalogs

  constructor(catalogs: Catalogs) {
    this.#catalogs = catalogs
    const { v1, v2 } = toolsInto
    const nameOnV2 = (name: string): string => {
      const bare = name.endsWith(SUFFIX) ? name.slice(0, -SUFFIX.length) : ""
      return TAKEN_ON_V1.has(bare) && this.pluginTool(bare) ? bare : (this.late.get(name) ?? v2.name(name))
    }
    this.intoV1 = {
      ...v1,
      name: (id) => this.spareOf(id) ?? this.shown(id),
      args: (id, args) => (this.pluginTool(id) ? args : v1.args(id, args)),
    }
    this.intoV2 = {
      ...v2,
      name: nameOnV2,
      args: (name, args) => (this.pluginTool(nameOnV2(name)) ? args : v2.args(name, args)),
    }
  }

  spareOf(id: string): string | undefined {
    for (const [spare, taker] of this.late) if (taker === id) return spare
    return undefined
  }

  /** The name that the model knows a tool by. */
  shown(id: string): string {
    return TAKEN_ON_V1.has(id) && this.pluginTool(id) ? id + SUFFIX : toolsInto.v1.name(id)
  }

  /** The tool that a plugin has added under this OpenCode 2 name. */
  pluginTool(id: string): Tool | undefined {
    const tool = this.#catalogs.get("tool").get(id)
    return tool && !isHostTool(tool) ? tool : undefined
  }
}
