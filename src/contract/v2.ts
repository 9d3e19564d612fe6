// OpenCode 2's promise plugin API. Types only: the package takes 140 ms to import.
export type { Cleanup, Context, Plugin } from "@opencode/plugin/promise/plugin"
export type { Registration } from "@opencode/plugin/promise/registration"
export type { SessionHooks } from "@opencode/plugin/promise/session"
