import type { Toast } from "../contract/reporter.ts"

export type SentToast = Toast & { id: string }

/** How the server part hands toasts to the TUI part. `missed` returns those sent before any TUI listened. */
export const TOAST_CHANNEL = {
  id: "plugspan",
  methods: { missed: { input: { type: "object" }, output: { type: "array" } } },
  events: { toast: { schema: { type: "object" } } },
} as const
