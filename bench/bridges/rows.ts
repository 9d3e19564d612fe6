// The rows that both bridges must keep.
import { execFileSync } from "node:child_process"
import { readFileSync } from "node:fs"
import { fileURLToPath } from "node:url"
import { OTHER } from "../../src/contract/names.ts"
import type { Generation } from "../../src/contract/plugins.ts"
import { findBun } from "../../src/platform/opencodes.ts"
import { createHost, type HostOptions } from "../../src/testing.ts"
import { median, sideBySide, type Row } from "../measure.ts"
import { GUARD_SOURCE } from "./guards.ts"
import type { RigFigures } from "./rig.ts"

const SERVER = fileURLToPath(new URL("../../server.js", import.meta.url))
const STEPS = [
  { tool: "read", args: { path: "a.txt" } },
  { tool: "read", args: { path: ".env" } },
  { tool: "shell", args: { command: "echo hi" } },
]

/** The CPU time of the child processes that have ended. Linux counts it in hundredths of a second. */
function childrenCpuMs(): number {
  const fields = readFileSync("/proc/self/stat", "utf8").split(") ")[1]?.split(" ") ?? []
  return (Number(fields[13]) + Number(fields[14])) * 10
}

async function wholeRunMs(as: Generation, api: Generation): Promise<number> {
  const before = childrenCpuMs()
  const files = { ".opencode/plugins/guard.js": GUARD_SOURCE[api], "a.txt": "a zebra" }
  const host = await createHost({ as, real: true, files, plugspan: as !== api && {} })
  const { calls } = await host.turn("go", STEPS).finally(() => host.close())
  if (!calls[0]?.output.includes("okapi") || calls[1]?.status !== "error") throw new Error("the plugin did not run")
  return childrenCpuMs() - before
}

/** Times the entry from inside the real OpenCode, from its import to the end of its start. */
async function entryMs(as: Generation): Promise<number> {
  const timed = `import { writeFileSync } from "node:fs"
    const timing = async (job) => { const began = performance.now(); const result = await job(); spent += performance.now() - began; writeFileSync(process.env.HOME + "/ms", String(spent)); return result }
    let spent = 0
    const entry = ${JSON.stringify(SERVER)}
    const { default: plugspan } = await timing(() => import(entry))\n`
  const source = {
    v1: `${timed}export const Timed = (input) => timing(() => plugspan.server(input, {}))`,
    v2: `import { Effect } from "effect"\n${timed}export default { id: "timed", effect: (ctx) => Effect.flatMap(Effect.context(), (context) =>
      Effect.promise(() => timing(() => Effect.runPromiseWith(context)(plugspan.effect(ctx))))) }`,
  }
  // The wrapper stands in for plugspan's own entry in the config, or plugspan would inspect it as a plugin to bridge.
  const manifest = JSON.stringify({ name: "plugspan", type: "module", main: "index.js" })
  const files = { "timed/index.js": source[as], "timed/package.json": manifest }
  const options: HostOptions = { as, real: true, plugspan: false, files }
  const host = await createHost({ ...options, config: { [as === "v1" ? "plugin" : "plugins"]: ["./timed"] } })
  try {
    await host.turn()
    return Number(host.read("~/ms"))
  } finally {
    await host.close()
  }
}

async function rigFigures(name: string): Promise<RigFigures> {
  const bun = await findBun()
  if (!bun) throw new Error("the bench needs Bun or an OpenCode")
  const script = fileURLToPath(new URL("measure-rig.ts", import.meta.url))
  return JSON.parse(execFileSync(bun.binary, [script, name], { env: bun.env, encoding: "utf8" }))
}

export async function bridgeRows(api: Generation): Promise<Row[]> {
  const host = OTHER[api]
  const { bridgedMicros, portedMicros, registered, needed, shortMs, longMs, heap } = await rigFigures(
    `${api}-on-${host}`,
  )
  // Single runs differ by a tenth, and the limit is a twentieth.
  const cpu = await sideBySide(41, { bridged: () => wholeRunMs(host, api), ported: () => wholeRunMs(host, host) })
  const entries: number[] = []
  while (entries.length < 5) entries.push(await entryMs(host))
  const [added, entry, spare] = [
    bridgedMicros - portedMicros,
    median(entries),
    registered.filter((hook) => !needed.includes(hook)),
  ]
  return [
    {
      what: "added to a tool call",
      measured: `${added.toFixed(1)} µs (${bridgedMicros.toFixed(1)} µs against ${portedMicros.toFixed(1)} µs by hand)`,
      limit: "at most 20 µs",
      holds: added <= 20,
    },
    {
      what: "whole-run CPU time",
      measured: `${(cpu.bridged / cpu.ported).toFixed(3)}× (${cpu.bridged} ms against ${cpu.ported} ms by hand)`,
      limit: "at most 1.05×",
      holds: cpu.bridged <= cpu.ported * 1.05,
    },
    {
      what: "server entry with nothing to bridge",
      measured: `${entry.toFixed(1)} ms`,
      limit: "at most 10 ms",
      holds: entry <= 10,
    },
    {
      what: "hooks registered for a guard",
      measured: registered.join(", "),
      limit: "only those it needs",
      holds: spare.length === 0,
    },
    {
      what: "a request over 2,000 messages",
      measured: `${(longMs / shortMs).toFixed(1)}× one over 200 (${longMs.toFixed(2)} ms against ${shortMs.toFixed(2)} ms)`,
      limit: "at most 12×",
      holds: longMs <= shortMs * 12,
    },
    {
      what: "heap over 10,000 turns",
      measured: `${heap[0].toFixed(1)} MB to ${heap[1].toFixed(1)} MB`,
      limit: "flat, within 0.5 MB",
      holds: heap[1] - heap[0] <= 0.5,
    },
  ]
}
