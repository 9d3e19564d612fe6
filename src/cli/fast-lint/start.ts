import path from "node:path"
import { runCompiled } from "../compiled.ts"
import type * as Bundle from "./bundle.ts"

const compiled = runCompiled<typeof Bundle>(path.join(__dirname, "bundle.cjs"), "lint")
if (process.argv[2] === "lint") void compiled.exports.run(process.argv.slice(3), __filename, compiled)
else void compiled.exports.work()
