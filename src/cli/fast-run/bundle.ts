// `plugspan run` as one CommonJS file: the plugins' process cannot start until this has loaded.
import { commandOf } from "../command.ts"
import * as run from "../commands/run.ts"
import { fail } from "../fail.ts"

commandOf("run", run).parseAsync(process.argv.slice(3), { from: "user" }).catch(fail)
