import { newPartID } from "../../translate/ids.ts"
import { fromMcp, type McpItem, toMcp } from "../../translate/mcp-content.ts"
import { v2Output } from "../../translate/result-output.ts"
import { contentOf, resultToV1, resultToV2, type V1Result, type V2Result } from "../../translate/results.ts"
import type { Speaker } from "./sessions.ts"

interface McpResult {
  content: McpItem[]
}

/** What OpenCode 1 hands its after hook. */
export type HostResult = V1Result | McpResult

const isMcp = (result: HostResult): result is McpResult => Array.isArray((result as McpResult).content)

export function readResult(result: HostResult): V2Result {
  if (isMcp(result)) return { content: result.content.flatMap(fromMcp) }
  const read = resultToV2(result)
  const { sessionId } = result.metadata ?? {}
  return sessionId === undefined ? read : { ...read, metadata: { ...read.metadata, sessionID: sessionId } }
}

/** The `output` of a tool that OpenCode 1 ran. */
export function builtinOutput(tool: string, input: unknown, result: HostResult, directory: string): unknown {
  return isMcp(result) ? undefined : v2Output(tool, Object(input), result, directory)
}

/** Makes `target` say what `result` says. OpenCode 1 honours only edits in place. */
export function writeResult(target: HostResult, result: V2Result, { sessionID, messageID }: Speaker): void {
  if (isMcp(target)) return void (target.content = contentOf(result).map(toMcp))
  const { title, output, metadata, attachments } = resultToV1(result)
  // The TUI shows the shell tool's copy of the text.
  const shown = output !== target.output && typeof target.metadata?.output === "string" ? { output } : undefined
  target.title = title || target.title
  target.output = output
  target.metadata = { ...target.metadata, ...metadata, ...shown }
  if (attachments || target.attachments)
    target.attachments = attachments?.map((file) => ({ id: newPartID(), sessionID, messageID, ...file }))
}
