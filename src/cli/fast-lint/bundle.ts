// `plugspan lint` as one CommonJS file: loading its modules one by one takes longer than linting a plugin.
import { commandOf } from "../command.ts"
import * as lint from "../commands/lint.ts"
import { fail } from "../fail.ts"

export { work } from "../../lint/worker.ts"

export function run(args: string[]): void {
  commandOf("lint", lint).parseAsync(args, { from: "user" }).catch(fail)
}
