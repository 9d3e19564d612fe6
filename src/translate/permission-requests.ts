import type { PermissionRequest as V1Request } from "@opencode-ai/sdk/v2"
import { actionOf } from "./permissions.ts"
import { toolsInto } from "./tools.ts"

export interface V2Request {
  id: string
  sessionID: string
  action: string
  resources: readonly string[]
  save?: readonly string[]
  metadata?: Readonly<Record<string, unknown>>
  source?: { type?: "tool"; messageID: string; id: string }
}

export function permissionRequestToV1({
  id,
  sessionID,
  action,
  resources,
  save,
  metadata,
  source,
}: V2Request): V1Request {
  return {
    id,
    sessionID,
    permission: toolsInto.v1.permission(action),
    patterns: [...resources],
    always: [...(save ?? [])],
    metadata: { ...(action === "shell" && { command: resources.join("; ") }), ...metadata },
    ...(source && { tool: { messageID: source.messageID, callID: source.id } }),
  }
}

export function permissionRequestToV2({
  id,
  sessionID,
  permission,
  patterns,
  always,
  metadata,
  tool,
}: V1Request): V2Request {
  const source = tool && ({ type: "tool", messageID: tool.messageID, id: tool.callID } as const)
  return {
    id,
    sessionID,
    action: actionOf(permission),
    resources: patterns,
    save: always,
    metadata,
    ...(source && { source }),
  }
}
