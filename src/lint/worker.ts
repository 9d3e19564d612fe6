import { openArena, tune } from "./large-job.ts"
import { Packages } from "./model/packages.ts"
import { Sources } from "./sources.ts"
import { takeBatches, type WorkerInput } from "./threads.ts"

/** What a worker thread does. */
export async function work(): Promise<void> {
  const { parentPort } = await import("node:worker_threads")
  await tune()
  const arena = await openArena()
  parentPort?.once("message", ({ as, layout, known, ...job }: WorkerInput) => {
    const sources = new Sources(known)
    const setting = { as, layout, sources, packages: new Packages(sources), arena }
    for (const result of takeBatches(job, setting)) parentPort.postMessage(result)
  })
}
