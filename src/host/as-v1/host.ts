import type { AgentInfo } from "@opencode/client"
import type { V1Runtime } from "../../v1/runtime.ts"
import type { Config } from "../agents.ts"
import type { McpTool } from "../mcp.ts"
import type { Permissions } from "../permissions.ts"
import type { Publish } from "../session-store.ts"
import type { World } from "../world.ts"
import type { Sessions } from "./sessions.ts"

export interface V1Host {
  world: World
  runtime: V1Runtime
  /** As the plugins' `config` hooks left it. */
  config: Config
  agents: Map<string, AgentInfo>
  mcpTools: McpTool[]
  sessions: Sessions
  permissions: Permissions
  publish: Publish
}
