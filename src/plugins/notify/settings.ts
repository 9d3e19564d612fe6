import { z } from "zod"

const OCCASIONS = ["finished", "failed", "permission", "question"] as const

export default z.strictObject({
  on: z
    .array(z.enum(OCCASIONS))
    .default([...OCCASIONS])
    .describe("When to notify."),
  desktop: z.boolean().default(true).describe("Show a desktop notification."),
  command: z
    .union([z.string().min(1), z.tuple([z.string().min(1)], z.string())], "Use a command line or a list of words")
    .optional()
    .describe("A command line, or a program and its arguments. It reads PLUGSPAN_TITLE, PLUGSPAN_MESSAGE and others."),
  webhook: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe("An address that is sent each notification as JSON."),
  editToast: z.boolean().default(false).describe("Show a toast in OpenCode when a file is edited."),
})
