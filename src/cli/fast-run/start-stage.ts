// Starts the plugins' process on Node from its CommonJS build, whose largest chunk comes compiled.
import { createRequire } from "node:module"
import { runCompiled } from "../compiled.ts"

const load = createRequire(import.meta.url)
const common = load.resolve("./stage/common.cjs")
const compiled = runCompiled(common, "run")
if (compiled.lacks("any")) process.on("exit", () => compiled.save("any"))
load.cache[common] = { exports: compiled.exports, loaded: true } as NodeJS.Module
load("./stage/entry.cjs")
