import type * as V1 from "./v1.ts"

/** Every key that OpenCode 1 declares for the object that a factory returns. */
export const V1_HOOKS = [
  "tool",
  "event",
  "config",
  "auth",
  "provider",
  "dispose",
  "chat.message",
  "chat.params",
  "chat.headers",
  "command.execute.before",
  "permission.ask",
  "shell.env",
  "tool.definition",
  "tool.execute.before",
  "tool.execute.after",
  "experimental.chat.messages.transform",
  "experimental.chat.system.transform",
  "experimental.compaction.autocontinue",
  "experimental.provider.small_model",
  "experimental.session.compacting",
  "experimental.text.complete",
] as const satisfies readonly (keyof V1.Hooks)[]

/** The hooks that OpenCode 2 fires, by the domain of `ctx` that registers them. */
export const V2_HOOKS: Readonly<Record<string, readonly string[]>> = {
  tool: ["execute.before", "execute.after"],
  shell: ["create.before"],
  permission: ["evaluate"],
  aisdk: ["sdk", "language"],
  session: [
    "prompt",
    "context",
    "compaction",
    "generate",
    "title",
    "model.request",
    "http.request",
    "http.response",
    "retry",
    "experimental.idle",
    "experimental.ws.handshake",
    "experimental.ws.send",
    "experimental.ws.receive",
  ],
}

/** Hooks in the published types that OpenCode 2.2.5 accepts and never fires. */
export const V2_PROMISED_HOOKS: Readonly<Record<string, readonly string[]>> = {
  session: ["fork", "experimental.model.resolve"],
}
