import { Packages } from "./model/packages.ts"
import { Sources } from "./sources.ts"
import { takeBatches, type WorkerInput } from "./threads.ts"

/** What a worker thread does. */
export async function work(): Promise<void> {
  const [{ parentPort }, v8] = await Promise.all([import("node:worker_threads"), import("node:v8")])
  // Node 20's one optimising compiler would take half of the processor time, and finish too late to repay it.
  // The flags hold for all threads. Set any earlier, they would void V8's cached code for this one.
  if (process.versions.v8.startsWith("11."))
    v8.setFlagsFromString("--interrupt-budget=1000000 --no-turbo-inlining --semi-space-growth-factor=16")
  parentPort?.once("message", ({ as, layout, known, ...job }: WorkerInput) => {
    const sources = new Sources(known)
    const setting = { as, layout, sources, packages: new Packages(sources), isLarge: true }
    takeBatches(job, setting, (result) => parentPort.postMessage(result))
  })
}
