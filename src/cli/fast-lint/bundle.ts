// `plugspan lint` as one CommonJS file: loading its modules one by one takes longer than linting a plugin.
import { fail } from "../fail.ts"

export { work } from "../../lint/worker.ts"

export async function run(args: string[]): Promise<void> {
  const [{ commandOf }, lint] = await Promise.all([import("../command.ts"), import("../commands/lint.ts")])
  await commandOf("lint", lint).parseAsync(args, { from: "user" }).catch(fail)
}
