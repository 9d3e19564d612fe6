// Stands in for @opencode-ai/plugin where that is not installed.
import { createRequire } from "node:module"

const require = createRequire(import.meta.url)

export const tool = <Definition>(definition: Definition): Definition => definition
Object.defineProperty(tool, "schema", { enumerable: true, get: () => require("zod-v1").z })
