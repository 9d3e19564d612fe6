import { z } from "zod"
import { familyOf, RULES } from "./rules/index.ts"

const ids = RULES.map((rule) => rule.id)
const texts = z.array(z.string().regex(/\S/, "It must not be empty")).default([])
const refusal = z.enum(["block", "ask"])

const settings = z.strictObject({
  action: refusal.default("block").describe("What happens when a rule is broken."),
  rules: z
    .partialRecord(z.enum([...new Set(ids.map(familyOf)), ...ids]), z.enum(["block", "ask", "allow"]))
    .default({})
    .describe('The action for one rule or one family, such as {"git.stash": "allow", "cloud": "ask"}.'),
  deny: z
    .array(
      z.strictObject({
        command: z
          .string()
          .regex(/^\s*[^\s!*-]/, "It must start with the name of a program")
          .describe('A command pattern, such as "npm publish".'),
        reason: z.string().optional(),
        instead: z.string().optional(),
        action: refusal.optional(),
      }),
    )
    .default([])
    .describe("Rules of your own."),
  allow: texts.describe('Commands that no rule applies to, such as "git branch -D agent/*".'),
  disposable: texts.describe('Folders outside the project that may be deleted or overwritten, such as "~/.cache".'),
  secretFiles: texts.describe('More secret files, such as "config/*.local.json".'),
  publicFiles: texts.describe('Files that only look secret, such as ".env.test".'),
})

export type Settings = z.output<typeof settings>
export default settings
