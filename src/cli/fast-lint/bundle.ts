// `plugspan lint` as one CommonJS file: loading its modules one by one takes longer than linting a plugin.
import { fail } from "../fail.ts"

export { work } from "../../lint/worker.ts"

export async function run(args: string[]): Promise<void> {
  const command = await import("../commands/lint.ts")
  // Setting up the parser of options takes a tenth of the run.
  if (!args.some((arg) => arg.startsWith("-"))) return command.lint(args, {}).catch(fail)
  const { commandOf } = await import("../command.ts")
  await commandOf("lint", command).parseAsync(args, { from: "user" }).catch(fail)
}
