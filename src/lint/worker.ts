import { Packages } from "./model/packages.ts"
import { Sources } from "./sources.ts"
import { takeBatches, type WorkerInput } from "./threads.ts"
import { tuneForLargeJob } from "./tune.ts"

/** What a worker thread does. */
export async function work(): Promise<void> {
  const { parentPort } = await import("node:worker_threads")
  await tuneForLargeJob()
  parentPort?.once("message", ({ as, layout, known, ...job }: WorkerInput) => {
    const sources = new Sources(known)
    const setting = { as, layout, sources, packages: new Packages(sources), isLarge: true }
    takeBatches(job, setting, (result) => parentPort.postMessage(result))
  })
}
