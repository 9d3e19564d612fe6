import type { PermissionRequest as V1Request } from "@opencode-ai/sdk/v2"
import { toolsInto } from "./tools.ts"

interface V2Request {
  id: string
  sessionID: string
  action: string
  resources: readonly string[]
  save?: readonly string[]
  metadata?: Readonly<Record<string, unknown>>
  source?: { messageID: string; id: string }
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
