// OpenCode 2 offers a plugin's tool only inside `execute`, unless the tool says `codemode: false`.
import { causeOf } from "../../contract/reporter.ts"
import { contentToV1 } from "../../translate/results.ts"
import type { ToolResult } from "../../v2/run-tool.ts"
import type { Tool, ToolContext } from "../../v2/tool-editor.ts"

type Tree = { [name: string]: Tree | ((input: unknown) => Promise<unknown>) }
type Run = (tool: Tool, input: unknown, context: ToolContext) => Promise<ToolResult>

const pathOf = ({ name, options }: Tool): string[] => [
  ...(options?.namespace?.split(".") ?? []),
  name.replace(/[^\w-]/g, "_"),
]

export function describeCodeMode(tools: readonly Tool[]): string[] {
  const lines = tools.map((tool) => `  - tools.${pathOf(tool).join(".")}(…) // ${tool.description}`)
  return lines.length > 0 ? [["# Code Mode tools (call only inside `execute`)", ...lines].join("\n")] : []
}

/** The script is the test author's own, so it runs as plain JavaScript, not in OpenCode's interpreter. */
export function executeTool(tools: readonly Tool[], run: Run): Tool {
  return {
    id: "execute",
    name: "execute",
    description: "Runs JavaScript that can call the code mode tools through `tools`.",
    input: { type: "object", properties: { code: { type: "string" } }, required: ["code"] },
    async execute(input, context) {
      const tree: Tree = {}
      for (const tool of tools) {
        const path = pathOf(tool)
        const parent = path.slice(0, -1).reduce((node, name) => (node[name] ??= {}) as Tree, tree)
        parent[path.at(-1) as string] = async (args = {}) => {
          const { output, content } = await run(tool, args, context)
          return output ?? (contentToV1(content).output || null)
        }
      }
      try {
        const value: unknown = await new Function(
          "tools",
          `return (async () => {${(input as { code: string }).code}\n})()`,
        )(tree)
        return { content: typeof value === "string" ? value : JSON.stringify(value ?? null, null, 2) }
      } catch (error) {
        return { content: causeOf(error), metadata: { error: true } }
      }
    },
  }
}
