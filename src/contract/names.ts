import type { Generation } from "./plugins.ts"

type Pair = Record<Generation, string>

/** The built-in tools whose name or arguments differ between the generations. */
export const RENAMED_TOOLS: readonly (Pair & { args: readonly Pair[] })[] = [
  { v1: "bash", v2: "shell", args: [] },
  { v1: "read", v2: "read", args: [{ v1: "filePath", v2: "path" }] },
  { v1: "write", v2: "write", args: [{ v1: "filePath", v2: "path" }] },
  { v1: "edit", v2: "edit", args: [{ v1: "filePath", v2: "path" }] },
  { v1: "apply_patch", v2: "patch", args: [] },
  {
    v1: "task",
    v2: "subagent",
    args: [
      { v1: "subagent_type", v2: "agent" },
      { v1: "task_id", v2: "sessionID" },
    ],
  },
  { v1: "skill", v2: "skill", args: [{ v1: "name", v2: "id" }] },
]

const SAME_ON_BOTH = ["glob", "grep", "webfetch", "question"]

export const BUILTIN_TOOLS: Record<Generation, readonly string[]> = {
  v1: [...RENAMED_TOOLS.map((tool) => tool.v1), ...SAME_ON_BOTH, "todowrite"],
  v2: [...RENAMED_TOOLS.map((tool) => tool.v2), ...SAME_ON_BOTH, "execute", "websearch"],
}

/** The permission names that differ. Both generations put `write` and the patch tool under `edit`. */
export const RENAMED_PERMISSIONS: readonly Pair[] = [
  { v1: "bash", v2: "shell" },
  { v1: "task", v2: "subagent" },
]

export const OTHER: Record<Generation, Generation> = { v1: "v2", v2: "v1" }
