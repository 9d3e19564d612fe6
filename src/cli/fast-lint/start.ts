import path from "node:path"
import { runCompiled } from "../compiled.ts"
import type * as Bundle from "./bundle.ts"

const isWorker = process.argv[2] !== "lint"
const bundle = runCompiled<typeof Bundle>(path.join(__dirname, "bundle.cjs"), "lint", !isWorker)
if (isWorker) bundle.work()
else bundle.run(process.argv.slice(3))
