import { causeOf } from "../contract/reporter.ts"
import { USAGE_ERROR } from "./commands.ts"

export function fail(error: unknown): void {
  console.error(`plugspan: ${causeOf(error)}`)
  process.exitCode = USAGE_ERROR
}
