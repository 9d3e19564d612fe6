import { parentPort } from "node:worker_threads"
import { Packages } from "./model/packages.ts"
import { Sources } from "./sources.ts"
import { takeBatches, type WorkerInput } from "./threads.ts"

parentPort?.once("message", ({ as, layout, known, ...job }: WorkerInput) => {
  const sources = new Sources(known)
  const setting = { as, layout, sources, packages: new Packages(sources), isLarge: true }
  takeBatches(job, setting, (result) => parentPort?.postMessage(result))
})
