// Runs on OpenCode's own Bun: measures the rig that the argument names, and prints the figures as JSON.
import { elapsedMs, sideBySide } from "../measure.ts"
import type { Rig, RigFigures } from "./rig.ts"

declare const Bun: { gc(full: boolean): number }

const CALLS = 5000
const MESSAGES = 20_000
const { default: setUp } = (await import(`./${process.argv[2]}.ts`)) as { default(): Promise<Rig> }
const rig = await setUp()

async function repeat(times: number, job: (index: number) => unknown, first = 0): Promise<void> {
  for (let index = first; index < first + times; index++) await job(index)
}
const microsEach = (job: () => unknown) => async () => ((await elapsedMs(() => repeat(CALLS, job))) * 1000) / CALLS

/**
 * A sample covers as many distinct messages at either length. Else short requests would run from the processor's cache
 * and between garbage collections, as no real one does.
 */
function msEach(length: number): () => Promise<number> {
  const requests = Array.from({ length: MESSAGES / length }, () => rig.request(length))
  return async () => (await elapsedMs(() => repeat(requests.length, (index) => requests[index]?.()))) / requests.length
}

async function heapAfter(turns: number, first: number): Promise<number> {
  await repeat(turns, rig.turn, first)
  await new Promise((resolve) => setTimeout(resolve, 50))
  return Bun.gc(true) / 1e6
}

const calls = await sideBySide(21, {
  bridgedMicros: microsEach(rig.bridgedCall),
  portedMicros: microsEach(rig.portedCall),
})
const requests = await sideBySide(21, { shortMs: msEach(200), longMs: msEach(2000) })
// The first turns fill the bridge's bounded caches.
const heap: RigFigures["heap"] = [await heapAfter(12_000, 0), await heapAfter(10_000, 12_000)]
console.log(JSON.stringify({ ...calls, ...requests, heap, registered: rig.registered, needed: rig.needed }))
process.exit()
