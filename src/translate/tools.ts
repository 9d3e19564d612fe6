import { isRecord } from "../contract/record.ts"
import { OTHER, RENAMED_PERMISSIONS, RENAMED_TOOLS } from "../contract/names.ts"
import type { Generation } from "../contract/plugins.ts"

export interface ToolTranslator {
  name(tool: string): string
  /** `tool` is the name in the source generation. Arguments with nothing to rename come back as the same object. */
  args<Args>(tool: string, args: Args): Args
  permission(name: string): string
}

function translatorInto(target: Generation): ToolTranslator {
  const source = OTHER[target]
  const names = new Map(RENAMED_TOOLS.map((tool) => [tool[source], tool[target]]))
  const permissions = new Map(RENAMED_PERMISSIONS.map((pair) => [pair[source], pair[target]]))
  // Keys swap rather than move, so a stray key in the other vocabulary can neither be lost nor pose as the real one.
  const swaps = new Map(
    RENAMED_TOOLS.filter((tool) => tool.args.length > 0).map((tool) => [
      tool[source],
      new Map(tool.args.flatMap(({ v1, v2 }) => [[v1, v2] as const, [v2, v1] as const])),
    ]),
  )
  return {
    name: (tool) => names.get(tool) ?? tool,
    permission: (name) => permissions.get(name) ?? name,
    args<Args>(tool: string, args: Args): Args {
      const swap = swaps.get(tool)
      if (!swap || !isRecord(args)) return args
      let swapped: Record<string, unknown> = {}
      for (const key of Object.keys(args)) {
        // Assigning to that name would set the prototype.
        if (key === "__proto__") swapped = { ...swapped, [key]: args[key] }
        else swapped[swap.get(key) ?? key] = args[key]
      }
      return swapped as Args
    },
  }
}

export const toolsInto: Record<Generation, ToolTranslator> = { v1: translatorInto("v1"), v2: translatorInto("v2") }
