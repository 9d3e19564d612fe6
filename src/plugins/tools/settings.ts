import { z } from "zod"

export default z.strictObject({
  maxFiles: z.int().min(1).max(500).default(50).describe("How many files a result names. Totals count them all."),
})
