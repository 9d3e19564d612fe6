// `plugspan lint` as one CommonJS file: loading its modules one by one takes longer than linting a plugin.
import { hadLargeJob, untune } from "../../lint/large-job.ts"
import { useWorkerFile } from "../../lint/threads.ts"
import type { Compiled } from "../compiled.ts"
import { fail } from "../fail.ts"

export { work } from "../../lint/worker.ts"

async function lint(args: string[], hasOptions: boolean): Promise<void> {
  const command = await import("../commands/lint.ts")
  // Setting up the parser of options takes a tenth of the run.
  if (!hasOptions) return command.lint(args, {})
  const { commandOf } = await import("../command.ts")
  await commandOf("lint", command).parseAsync(args, { from: "user" })
}

export async function run(args: string[], workerFile: string, compiled: Compiled<unknown>): Promise<void> {
  const hasOptions = args.some((arg) => arg.startsWith("-"))
  useWorkerFile(workerFile)
  try {
    await lint(args, hasOptions)
  } catch (error) {
    return fail(error)
  }
  const kind = `${hadLargeJob() ? "large" : "small"}${hasOptions ? " with options" : ""}`
  if (compiled.lacks(kind)) {
    await untune()
    compiled.save(kind)
  }
  // Left to end by itself, Node first frees all that the job used.
  process.exit()
}
