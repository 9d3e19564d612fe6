import { onPath } from "../../src/platform/programs.ts"

/** Whether to skip the tests that need this program. CI skips none. */
export const lacks = (program: string) => !process.env.CI && onPath(program, process.env).length === 0
