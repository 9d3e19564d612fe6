import { z } from "zod"

export default z.strictObject({
  variables: z
    .record(
      z.string().regex(/^[^=\0]+$/),
      z.union([z.string().regex(/^[^\0]*$/), z.number(), z.boolean(), z.null()], "Use text, a number or null"),
    )
    .default({})
    .describe("Variables to set, after those of the files. ${NAME} stands for another variable; null removes one."),
  files: z
    .array(z.string().min(1))
    .default([])
    .describe("Dotenv files, relative to the project's root. A later one wins."),
})
