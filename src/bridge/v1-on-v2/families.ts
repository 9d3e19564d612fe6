import type * as V1 from "../../contract/v1.ts"
import type { Bridge } from "./bridge.ts"

interface Family {
  /** The family is neither loaded nor registered unless a plugin has one of these. Without a list, it decides itself. */
  hooks?: (keyof V1.Hooks)[]
  load(): Promise<(bridge: Bridge) => Promise<void>>
}

/** In the order that they register, which is the order that they run in. */
export const FAMILIES: Family[] = [
  { load: async () => (await import("./config/index.ts")).bridgeConfig },
  { hooks: ["provider", "auth"], load: async () => (await import("./provider/index.ts")).bridgeProviders },
  {
    hooks: ["experimental.text.complete"],
    load: async () => (await import("./provider/text-complete.ts")).bridgeTextComplete,
  },
  { hooks: ["tool"], load: async () => (await import("./tools.ts")).bridgeTools },
  {
    hooks: ["tool.execute.before", "tool.execute.after"],
    load: async () => (await import("./tool-hooks.ts")).bridgeToolHooks,
  },
  { hooks: ["shell.env"], load: async () => (await import("./shell.ts")).bridgeShell },
  { hooks: ["permission.ask"], load: async () => (await import("./permission.ts")).bridgePermission },
  { load: async () => (await import("./todos.ts")).bridgeTodos },
  { load: async () => (await import("./whole-history.ts")).bridgeWholeHistory },
  { hooks: ["chat.message"], load: async () => (await import("./prompt.ts")).bridgePrompt },
  {
    hooks: ["experimental.provider.small_model"],
    load: async () => (await import("./provider/small-model.ts")).bridgeSmallModel,
  },
  { load: async () => (await import("./prompt-notes.ts")).bridgePromptNotes },
  {
    hooks: ["experimental.session.compacting", "experimental.compaction.autocontinue"],
    load: async () => (await import("./compaction.ts")).bridgeCompaction,
  },
  { hooks: ["tool.definition"], load: async () => (await import("./tool-definitions.ts")).bridgeToolDefinitions },
  { hooks: ["experimental.chat.messages.transform"], load: async () => (await import("./messages.ts")).bridgeMessages },
  {
    hooks: ["experimental.chat.system.transform", "chat.params", "chat.headers"],
    load: async () => (await import("./request.ts")).bridgeRequest,
  },
  {
    hooks: ["chat.params", "config"],
    load: async () => (await import("./provider/request-options.ts")).bridgeRequestOptions,
  },
]
