import type { AgentInfo, PermissionRule } from "@opencode/client"
import type { V2Runtime } from "../../v2/runtime.ts"
import { findAgent } from "../agents.ts"
import type { McpTool } from "../mcp.ts"
import type { Permissions } from "../permissions.ts"
import type { Publish } from "../session-store.ts"
import type { World } from "../world.ts"
import type { Session, Sessions } from "./sessions.ts"

export interface V2Host {
  world: World
  runtime: V2Runtime
  mcpTools: McpTool[]
  sessions: Sessions
  permissions: Permissions
  publish: Publish
}

export function agentOf({ runtime }: V2Host, session: Session, named = session.info.agent): AgentInfo {
  const { agents, default: preferred } = runtime.catalogs.get("agent")
  return findAgent(agents, named, preferred)
}

export function rulesOf(host: V2Host, session: Session, agent?: string): PermissionRule[] {
  return [...agentOf(host, session, agent).permissions, ...(session.info.permissions ?? [])]
}
