import { causeOf, type Problem } from "../../contract/reporter.ts"
import { watchPlugins } from "../../load/watch.ts"
import type { Job, Orders, Report } from "./job.ts"
import { openStage, type Runtime } from "./remote.ts"

const complain = ({ subject, cause }: Problem): void => console.error(`plugspan: ${subject}: ${cause}`)

/**
 * Plays the job, and again after each edit, until the process is interrupted. The new version is imported before the old
 * one is cleaned up, so one that cannot be imported leaves the old one running.
 */
export async function watch(job: Job, runtime: Runtime | undefined, show: (report: Report) => void): Promise<never> {
  let current: { stage: Orders; broken: Set<string> } | undefined
  let files: string[] = []
  for (;;) {
    const stage = await openStage(runtime)
    const imported = await stage
      .import(job)
      .catch((error: unknown) => ({ files, problems: [{ subject: "import", cause: causeOf(error) }] }))
    files = [...new Set([...files, ...imported.files, ...job.plugins])]
    let edited!: () => void
    const nextEdit = new Promise<void>((resolve) => (edited = resolve))
    const stopWatching = watchPlugins(files, edited)

    const newlyBroken = imported.problems.filter(({ subject }) => current && !current.broken.has(subject))
    if (current && newlyBroken.length > 0) {
      newlyBroken.forEach(complain)
      console.error("plugspan: keeping the last good version")
      await stage.stop()
    } else {
      for (const problem of (await current?.stage.stop()) ?? []) complain(problem)
      current = { stage, broken: new Set(imported.problems.map(({ subject }) => subject)) }
    }
    let isStale = false
    // Not awaited, so that an edit also ends a turn that hangs.
    void current.stage.play().then(
      (report) => isStale || (show(report), console.error("Waiting for an edit. Ctrl-C ends this.")),
      (error: unknown) => isStale || console.error(`plugspan: ${causeOf(error)}`),
    )
    // The watcher keeps no process alive, and a plugin may have ended its own.
    const alive = setInterval(() => {}, 2 ** 30)
    await nextEdit
    isStale = true
    clearInterval(alive)
    stopWatching()
  }
}
