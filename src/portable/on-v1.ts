import { createRequire } from "node:module"
import type { Toast } from "../contract/reporter.ts"
import type * as V1 from "../contract/v1.ts"
import { createReporter, type HostReporter } from "./reporter.ts"

/** OpenCode 1's TUI starts to listen some time after the plugins have started, and nothing says when. */
const REPEATS_MS = [2000, 6000]

const ignore = (): void => {}
let starting = 0
let latest: Toast | undefined

/** Under the TUI, OpenCode 1 runs its server in a worker. */
const isUnderTui = (): boolean => !createRequire(import.meta.url)("node:worker_threads").isMainThread

/** Logs and toasts through OpenCode 1's client. No call is awaited: during a factory, that would hang OpenCode. */
export function reporterOnV1({ client }: V1.Input, service: string): HostReporter {
  const show = (body: Toast): Promise<unknown> => client.tui.showToast({ body }).catch(ignore)
  return createReporter({
    log: (level, message, extra) => void client.app.log({ body: { service, level, message, extra } }).catch(ignore),
    toast(toast) {
      const shown = show((latest = toast))
      if (starting === 0 || !isUnderTui()) return
      // The TUI shows one toast at a time, so a repeat only makes it stay longer.
      void shown.then(() => REPEATS_MS.forEach((ms) => setTimeout(() => latest === toast && show(toast), ms).unref()))
    },
  })
}

/** Runs a factory's work. Its problems share one toast, and its toasts are not lost to a TUI that is still starting. */
export async function whileStarting<Result>(reporter: HostReporter, job: () => Promise<Result>): Promise<Result> {
  starting++
  return reporter.together(job).finally(() => starting--)
}
