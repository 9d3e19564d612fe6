import { CLOUD_RULES } from "./cloud.ts"
import { DATABASE_RULES } from "./databases.ts"
import { FILE_RULES } from "./files.ts"
import { GIT_RULES } from "./git.ts"
import type { Rule } from "./rule.ts"
import { SECRET_RULES } from "./secrets.ts"
import { SYSTEM_RULES } from "./system.ts"

export const RULES: Rule[] = [
  ...FILE_RULES,
  ...GIT_RULES,
  ...DATABASE_RULES,
  ...CLOUD_RULES,
  ...SECRET_RULES,
  ...SYSTEM_RULES,
]

export const familyOf = (id: string): string => id.split(".")[0] ?? id
