// OpenCode 1's plugin API. Types only: the package itself is never imported at run time.
export type {
  AuthHook,
  Config,
  Hooks,
  Plugin as Factory,
  PluginInput as Input,
  ProviderHook,
  ToolContext,
  ToolDefinition,
  ToolResult,
} from "@opencode-ai/plugin"
export type {
  AssistantMessage,
  Message,
  Model,
  Part,
  Provider,
  Session,
  ToolPart,
  UserMessage,
} from "@opencode-ai/sdk/v2"

export interface Event {
  id?: string
  type: string
  properties: object
}
