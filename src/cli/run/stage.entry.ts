// The process that holds the plugins. Whatever they print or leave running stays out of the command's own process.
import { causeOf } from "../../contract/reporter.ts"
import type { Job, Orders, Outcome } from "./job.ts"
import { Stage } from "./stage.ts"

// It would turn an `opencode` that a plugin starts into Bun.
delete process.env.BUN_BE_BUN

const stage = new Stage()
const send = (outcome: Outcome): unknown => process.connected && process.send?.(outcome)
let stopped: Promise<unknown> | undefined
const stop = (): Promise<unknown> => (stopped ??= stage.stop())

process.on("uncaughtException", (error) => stage.stray(error))
process.on("unhandledRejection", (error) => stage.stray(error))
process.on("disconnect", () => void stop().finally(() => process.exit()))
// Ctrl-C reaches the command too, which then ends this process in order.
process.on("SIGINT", () => {})
process.on("message", ({ order, job }: { order: keyof Orders; job: Job }) => {
  const carriedOut: Promise<unknown> = order === "stop" ? stop() : stage[order](job)
  carriedOut.then(
    (value) => send({ order, value }),
    (error: unknown) => send({ order, error: causeOf(error) }),
  )
})
