// OpenCode 1 runs in the project, and plugins count on that. OpenCode 2's service runs in the home folder, for all
// projects at once.
import { AsyncLocalStorage } from "node:async_hooks"

export interface WorkingDirectory {
  /** Runs plugin code in the project. */
  enter<Result>(job: () => Result): Result
  leave(): void
}

const current = new AsyncLocalStorage<string>()
let projects = 0
let realCwd: () => string
let before: string

function changeTo(directory: string): void {
  try {
    if (realCwd() !== directory) process.chdir(directory)
  } catch {
    // The folder is gone. The plugin finds that out as it would on OpenCode 1.
  }
}

/**
 * `process.cwd()` is the project for all that `enter` starts, however long it runs. Relative paths follow the real
 * working directory, which is that of the project whose plugins were entered last.
 */
export function workIn(directory: string): WorkingDirectory {
  if (projects++ === 0) {
    realCwd = process.cwd
    before = realCwd()
    process.cwd = () => current.getStore() ?? realCwd()
  }
  return {
    enter(job) {
      if (projects > 0) changeTo(directory)
      return current.run(directory, job)
    },
    leave() {
      if (projects === 1 || realCwd() === directory) changeTo(before)
      if (--projects === 0) process.cwd = realCwd
    },
  }
}
