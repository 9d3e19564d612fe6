import { z } from "zod"

export default z.strictObject({
  text: z.string().optional().describe("Text for the summary to keep."),
  files: z
    .array(z.string().min(1))
    .default([])
    .describe("Files whose content the summary is to keep, relative to the project's root."),
  workingFiles: z.boolean().default(true).describe("List the files that the session changed and read."),
  prompt: z.string().min(1).optional().describe("Replaces OpenCode's compaction prompt."),
})
