import { CALLS } from "./calls.ts"
import { HOOKS } from "./hooks.ts"
import { PACKAGING } from "./packaging.ts"

export const CASES = { ...HOOKS, ...CALLS, ...PACKAGING }
