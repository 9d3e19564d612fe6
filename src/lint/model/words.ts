import type { Generation } from "../../contract/plugins.ts"

export const HOST: Record<Generation, string> = { v1: "OpenCode 1", v2: "OpenCode 2" }
