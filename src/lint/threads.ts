// Shares the batches of a large job between this thread and workers.
import type { Worker } from "node:worker_threads"
import type { Batch } from "./batches.ts"
import { type BatchResult, checkBatch, rulesBut } from "./check-batch.ts"
import type { Setting } from "./model/survey.ts"
import type { Known } from "./sources.ts"

export interface Job {
  batches: Batch[]
  ignore: readonly string[]
  /** How many batches have been taken. All threads share its memory. */
  taken: Int32Array
}

export type WorkerInput = Job & Pick<Setting, "as" | "layout"> & { known: Known }

/** A worker takes as long to start as this many files take to check. */
const FILES_PER_THREAD = 300
const MAX_THREADS = 8
const WORKER_OPTIONS = {
  // The native parser recurses on the thread's stack, so a worker gets as much as the main thread has.
  resourceLimits: { stackSizeMb: 8 },
  // A worker prints nothing, and joining its streams to the process's own takes time.
  stdout: true,
  stderr: true,
}

let workerFile: string | undefined

/** Only lint's bundle has one. From separate modules, a worker would load too slowly to be of help. */
export function useWorkerFile(file: string): void {
  workerFile = file
}

/** Workers load while this thread reads the files. */
export async function startWorkers(files: number): Promise<Worker[]> {
  const entry = workerFile
  if (!entry || files <= FILES_PER_THREAD) return []
  const [{ Worker }, { availableParallelism }] = await Promise.all([import("node:worker_threads"), import("node:os")])
  const threads = Math.min(Math.ceil(files / FILES_PER_THREAD), availableParallelism(), MAX_THREADS)
  // One that cannot start takes no batch, so nothing is lost.
  return Array.from({ length: threads - 1 }, () => new Worker(entry, WORKER_OPTIONS).on("error", () => {}))
}

export function* takeBatches({ batches, ignore, taken }: Job, setting: Setting): Iterable<BatchResult> {
  const rules = rulesBut(ignore)
  for (let batch; (batch = batches[Atomics.add(taken, 0, 1)]);) yield checkBatch(batch.files, setting, rules)
}

export function checkBatches(
  batches: Batch[],
  ignore: readonly string[],
  setting: Setting,
  workers: readonly Worker[],
): Promise<BatchResult[]> {
  const job = { batches, ignore, taken: new Int32Array(new SharedArrayBuffer(4)) }
  const input: WorkerInput = { ...job, as: setting.as, layout: setting.layout, known: setting.sources.known }
  const results: BatchResult[] = []
  return new Promise((resolve, reject) => {
    const add = (result: BatchResult): void => void (results.push(result) === batches.length && resolve(results))
    async function takeOwn(): Promise<void> {
      for (const result of takeBatches(job, setting)) {
        add(result)
        // The workers' results are read as they come, so that they are not all left for the end.
        if (workers.length > 0) await new Promise(setImmediate)
      }
    }
    for (const worker of batches.length > 1 ? workers : [])
      worker.on("message", add).on("error", reject).postMessage(input)
    if (batches.length === 0) resolve(results)
    takeOwn().catch(reject)
  })
}
