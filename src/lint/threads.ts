// Shares the batches of a large job between this thread and workers.
import path from "node:path"
import type { Worker } from "node:worker_threads"
import type { Batch } from "./batches.ts"
import { type BatchResult, checkBatch, rulesBut } from "./check-batch.ts"
import { isFile } from "./files.ts"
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
const LIMITS = {
  // The native parser recurses on the thread's stack, so a worker gets as much as the main thread has.
  stackSizeMb: 8,
  // The parser reserves 2 GB of addresses, which makes a smaller heap collect everything at once.
  maxOldGenerationSizeMb: 8192,
}

/** Workers load while this thread reads the files. Unbundled, they would take too long to be of help. */
export async function startWorkers(files: number): Promise<Worker[]> {
  if (files <= FILES_PER_THREAD) return []
  const { packageRoot } = await import("../platform/package.ts")
  const entry = path.join(packageRoot, "dist/cli/fast-lint/start.cjs")
  if (!isFile(entry)) return []
  const [{ Worker }, { availableParallelism }] = await Promise.all([import("node:worker_threads"), import("node:os")])
  const threads = Math.min(Math.ceil(files / FILES_PER_THREAD), availableParallelism(), MAX_THREADS)
  // One that cannot start takes no batch, so nothing is lost.
  return Array.from({ length: threads - 1 }, () => new Worker(entry, { resourceLimits: LIMITS }).on("error", () => {}))
}

export function takeBatches(
  { batches, ignore, taken }: Job,
  setting: Setting,
  done: (result: BatchResult) => void,
): void {
  const rules = rulesBut(ignore)
  for (let batch; (batch = batches[Atomics.add(taken, 0, 1)]);) done(checkBatch(batch.files, setting, rules))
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
    for (const worker of batches.length > 1 ? workers : [])
      worker.on("message", add).on("error", reject).postMessage(input)
    if (batches.length === 0) resolve(results)
    takeBatches(job, setting, add)
  })
}
