import type { Problem, Reporter } from "../contract/reporter.ts"

export interface HostReporter extends Reporter {
  /** Runs the job, and shows every problem reported meanwhile in one toast at its end. */
  together<Result>(job: () => Promise<Result>): Promise<Result>
}

const GATHER_MS = 200
const TOAST_MS = 15_000
const LINES_SHOWN = 6
const REMEMBERED = 1000

function toastText(lines: string[]): string {
  const shown = lines.slice(0, LINES_SHOWN).map((line) => line.replace(/\s+/g, " ").slice(0, 240))
  const rest = lines.length - shown.length
  return [...shown, ...(rest > 0 ? [`…and ${rest} more in OpenCode's log`] : [])].join("\n")
}

/** Adds the reporting of problems to a host's own log and toast. */
export function createReporter({ log, toast }: Pick<Reporter, "log" | "toast">): HostReporter {
  const seen = new Set<string>()
  let waiting: string[] = []
  let jobs = 0

  function show(): void {
    if (jobs > 0 || waiting.length === 0) return
    toast({ title: "plugspan", message: toastText(waiting), variant: "error", duration: TOAST_MS })
    waiting = []
  }

  return {
    log,
    toast,
    problem({ subject, cause }: Problem) {
      const line = `${subject}: ${cause}`
      if (seen.has(line)) return
      if (seen.size >= REMEMBERED) seen.clear()
      seen.add(line)
      log("error", `plugspan: ${line}`)
      if (waiting.push(line) === 1 && jobs === 0) setTimeout(show, GATHER_MS).unref()
    },
    async together(job) {
      jobs++
      try {
        return await job()
      } finally {
        jobs--
        show()
      }
    },
  }
}
