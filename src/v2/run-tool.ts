import { type Content, contentOf, type V2Result } from "../translate/results.ts"
import type { Tool, ToolContext } from "./tool-editor.ts"
import { ToolError } from "./tool-error.ts"
import { checkInput, checkOutput, type Issue } from "./tool-schema.ts"

export interface ToolResult {
  content: readonly Content[]
  output?: unknown
  metadata?: Record<string, unknown>
}

const ISSUES_SHOWN = 5

/** The `error` of a failed call, as `execute.after` is given it. */
export function toolError(message: string, cause?: unknown): Error {
  return new ToolError({ message, error: cause })
}

function listed(issues: readonly Issue[]): string {
  const place = ({ path = [] }: Issue): string =>
    path
      .map((step) => (typeof step === "object" ? step.key : step))
      .map((key, at) => (typeof key === "number" ? `[${key}]` : `${at > 0 ? "." : ""}${String(key)}`))
      .join("")
  return issues
    .slice(0, ISSUES_SHOWN)
    .map((issue) => `- ${place(issue) || "root"}: ${issue.message}`)
    .join("\n")
}

/** Checks the input, runs the tool and checks its result, as OpenCode 2 does between the two tool hooks. */
export async function runTool(tool: Tool, input: unknown, context: ToolContext): Promise<ToolResult> {
  const checked = await checkInput(tool, input)
  if (checked.issues) throw toolError(`Invalid arguments for tool "${tool.id}":\n${listed(checked.issues)}`)

  const returned = await tool.execute(checked.value, context)
  if (typeof returned !== "object" || returned === null) {
    throw toolError(`Tool "${tool.id}" must return an object such as { content }`)
  }
  const { content, metadata, ...rest } = returned as V2Result
  if ("output" in rest !== (tool.output !== undefined)) {
    throw toolError(`Tool "${tool.id}" must return an output if, and only if, it has an output schema`)
  }
  const output = "output" in rest ? await checkOutput(tool, rest.output) : undefined
  if (output?.issues) throw toolError(`Tool "${tool.id}" returned an invalid output:\n${listed(output.issues)}`)

  const result = { ...(output && { output: output.value }), ...(metadata && { metadata }) }
  return { ...result, content: contentOf({ ...result, content }) }
}
