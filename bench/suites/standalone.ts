import { execFile } from "node:child_process"
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { promisify } from "node:util"
import { packageRoot } from "../../src/platform/package.ts"
import type * as Testing from "../../src/testing.ts"
import { findBinary } from "../../src/testing/real/binary.ts"
import { elapsedMs, type Row, sideBySide } from "../measure.ts"

const GUARD = `export default {
  id: "guard",
  async setup(ctx: any) {
    await ctx.tool.hook("execute.before", (event: any) => {
      if (event.input.path?.endsWith(".env")) throw new Error("not that file")
    })
  },
}`
const FILES = { "a.txt": "hello\n", ".env": "KEY=1\n" }
const CALLS = [
  { tool: "read", args: { path: "a.txt" } },
  { tool: "read", args: { path: ".env" } },
  { tool: "write", args: { path: "b.txt", content: "written" } },
]
const BIN = path.join(packageRoot, "bin.cjs")
const TESTS_A_ROUND = 40

function faster(what: string, ours: number, real: number, times: number): Row {
  const measured = `${ours.toFixed(1)} ms beside ${real.toFixed(0)} ms on OpenCode 2, ${(real / ours).toFixed(1)}× faster`
  return { what, measured, limit: `at least ${times}×`, holds: real / ours >= times }
}

function check(calls: { status: string }[]): void {
  const statuses = calls.map(({ status }) => status).join()
  if (statuses !== "completed,error,completed") throw new Error(`the scenario gave: ${statuses}`)
}

export default async function measure(): Promise<Row[]> {
  const { createHost } = (await import(path.join(packageRoot, "dist/testing.js"))) as typeof Testing
  const project = fs.mkdtempSync(path.join(os.tmpdir(), "plugspan-bench-"))
  for (const [name, text] of Object.entries({ ...FILES, "guard.ts": GUARD }))
    fs.writeFileSync(path.join(project, name), text)

  async function test(real: boolean): Promise<void> {
    const host = await createHost({
      as: "v2",
      real,
      plugspan: false,
      plugins: [path.join(project, "guard.ts")],
      files: FILES,
    })
    check((await host.turn("Go", CALLS).finally(host.close)).calls)
  }
  async function manyTests(): Promise<void> {
    for (let count = 0; count < TESTS_A_ROUND; count++) await test(false)
  }
  const node = async (args: string[], env = process.env): Promise<string> =>
    (await promisify(execFile)(process.execPath, args, { cwd: project, env })).stdout
  const calls = CALLS.flatMap(({ tool, args }) => ["--call", `${tool} ${JSON.stringify(args)}`])
  // The real OpenCode gets a bare environment, so the command does too. NODE_EXTRA_CA_CERTS alone can double Node's start.
  const withOpenCode = {
    HOME: project,
    PATH: [path.dirname(await findBinary("v2")), process.env.PATH].join(path.delimiter),
  }
  const run = async (runtime: string): Promise<void> =>
    check(
      JSON.parse(
        await node([BIN, "run", "guard.ts", "--as", "v2", "--json", "--runtime", runtime, ...calls], withOpenCode),
      ).calls,
    )

  try {
    await manyTests()
    const ms = await sideBySide(5, {
      real: () => elapsedMs(() => test(true)),
      test: async () => (await elapsedMs(manyTests)) / TESTS_A_ROUND,
      onNode: () => elapsedMs(() => run("node")),
      onBun: () => elapsedMs(() => run("bun")),
    })
    const start = await sideBySide(21, {
      help: () => elapsedMs(() => node([BIN, "--help"])),
      empty: () => elapsedMs(() => node(["-e", ""])),
    })
    return [
      faster("a test with a new host and three calls", ms.test, ms.real, 200),
      faster("plugspan run, on Node", ms.onNode, ms.real, 8),
      faster("plugspan run, on OpenCode's Bun", ms.onBun, ms.real, 8),
      {
        what: "plugspan --help",
        measured: `${start.help.toFixed(1)} ms beside ${start.empty.toFixed(1)} ms for an empty Node, ${(start.help / start.empty).toFixed(2)}×`,
        limit: "at most 1.5×",
        holds: start.help / start.empty <= 1.5,
      },
    ]
  } finally {
    fs.rmSync(project, { recursive: true, force: true })
  }
}
