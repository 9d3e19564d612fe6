import { z } from "zod"

const MINUTES_IN_A_WEEK = 7 * 24 * 60

const settings = z.strictObject({
  lingerMinutes: z
    .number()
    .positive()
    .max(MINUTES_IN_A_WEEK)
    .default(30)
    .describe("How long a pet stays after its session is done."),
})

export type PetsSettings = z.output<typeof settings>
export default settings
