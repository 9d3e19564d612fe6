import { RENAMED_TOOLS } from "../../contract/names.ts"
import { toolsInto, type ToolTranslator } from "../../translate/tools.ts"
import type { Catalogs } from "../../v2/catalogs.ts"
import type { Tool } from "../../v2/tool-editor.ts"

/** Marks the `execute` of a tool that OpenCode 1 runs itself. */
export const RUN_BY_HOST = Symbol("run by host")
const SUFFIX = "_tool"
const TAKEN_ON_V1 = new Set(RENAMED_TOOLS.filter(({ v1, v2 }) => v1 !== v2).map(({ v1 }) => v1))

export const isHostTool = (tool: Tool): boolean => RUN_BY_HOST in tool

/**
 * Translates tool names and arguments, plugin tools included. Those keep their own arguments, and one called `task`
 * is offered as `task_tool`, since it does not replace that tool on OpenCode 2 either.
 */
export class ToolNames {
  readonly intoV1: ToolTranslator
  readonly intoV2: ToolTranslator
  #catalogs: Catalogs

  constructor(catalogs: Catalogs) {
    this.#catalogs = catalogs
    const { v1, v2 } = toolsInto
    const nameOnV2 = (name: string): string => {
      const bare = name.endsWith(SUFFIX) ? name.slice(0, -SUFFIX.length) : ""
      return TAKEN_ON_V1.has(bare) && this.pluginTool(bare) ? bare : v2.name(name)
    }
    this.intoV1 = {
      ...v1,
      name: (id) => (TAKEN_ON_V1.has(id) && this.pluginTool(id) ? id + SUFFIX : v1.name(id)),
      args: (id, args) => (this.pluginTool(id) ? args : v1.args(id, args)),
    }
    this.intoV2 = {
      ...v2,
      name: nameOnV2,
      args: (name, args) => (this.pluginTool(nameOnV2(name)) ? args : v2.args(name, args)),
    }
  }

  /** The tool that a plugin has added under this OpenCode 2 name. */
  pluginTool(id: string): Tool | undefined {
    const tool = this.#catalogs.get("tool").get(id)
    return tool && !isHostTool(tool) ? tool : undefined
  }
}
