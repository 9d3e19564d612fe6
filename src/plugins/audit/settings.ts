import { z } from "zod"

export default z.strictObject({
  folder: z
    .string()
    .min(1)
    .optional()
    .describe("A folder for the log alone, relative to the project's root. By default it is outside the project."),
  megabytes: z.number().positive().default(20).describe("The size at which the next file is started."),
  keep: z.int().min(2).default(10).describe("How many files are kept."),
  longestText: z.int().min(16).default(4096).describe("Longer strings in a call's input or error are cut."),
})
