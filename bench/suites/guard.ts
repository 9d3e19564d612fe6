import fs from "node:fs"
import { checkCommand as peerCheck } from "cc-safety-net/api"
import type { Reporter } from "../../src/contract/reporter.ts"
import type * as V2 from "../../src/contract/v2.ts"
import { checkCommand } from "../../src/guard.ts"
import { enabledPlugins } from "../../src/plugins/index.ts"
import { secretsOf } from "../../src/plugins/secrets/index.ts"
import { labelledCommands, ROUNDS } from "../../test/guard/labelled.ts"
import { makeProject } from "../../test/guard/project.ts"
import { elapsedMs, median, type Row, sideBySide } from "../measure.ts"

const SECRET_COUNT = 200
const secretValue = (index: number): string => `sk-made-up-${(index * 7919 + 1e6).toString(36)}-0123456789abcdef`
const OUTPUT_LINE = "src/cart/total.ts:41:  return items.reduce((sum, item) => sum + item.price, 0)\n"
const microseconds = (ms: number): string => `${(ms * 1000).toFixed(0)} µs`

async function commandRows(home: string, cwd: string): Promise<Row[]> {
  const commands = ROUNDS.flatMap((name) => labelledCommands(name, home))
  const wrong = { allow: 0, block: 0 }
  for (const { command, verdict } of commands) {
    const peerVerdict = peerCheck({ command, cwd }).kind === "allow" ? "allow" : "block"
    if (peerVerdict !== verdict) wrong[peerVerdict]++
  }
  const pass = (check: (input: { command: string; cwd: string }) => unknown) => async () => {
    const times = []
    for (const { command } of commands) times.push(await elapsedMs(() => check({ command, cwd })))
    return median(times)
  }
  const { ours, peer } = await sideBySide(3, { ours: pass(checkCommand), peer: pass(peerCheck) })
  const heredoc = `cat > notes.txt <<EOF\n${OUTPUT_LINE.repeat(1e6 / OUTPUT_LINE.length)}EOF`
  const large = await sideBySide(5, { ours: () => elapsedMs(() => checkCommand({ command: heredoc, cwd })) })
  return [
    {
      what: `checkCommand, median of ${commands.length} commands`,
      measured: `${microseconds(ours)}, cc-safety-net ${microseconds(peer)}: ${(peer / ours).toFixed(1)}×; it misses ${wrong.allow} and refuses ${wrong.block}`,
      limit: "at least 10×",
      holds: peer >= 10 * ours,
    },
    {
      what: "checkCommand, a 1 MB heredoc",
      measured: `${large.ours.toFixed(1)} ms`,
      limit: "at most 1 s",
      holds: large.ours <= 1000,
    },
  ]
}

async function redactionRows(cwd: string): Promise<Row[]> {
  const secrets = secretsOf(cwd)
  const kinds = {
    "search results": OUTPUT_LINE,
    "nothing but secrets": `${secretValue(1)} `,
    "one line of near misses": "sk-made-up-",
  }
  const rows: Row[] = []
  for (const [kind, piece] of Object.entries(kinds)) {
    const time = (bytes: number) => () => elapsedMs(() => secrets.redact(piece.repeat(bytes / piece.length)))
    const { small, large } = await sideBySide(3, { small: time(1e6), large: time(1e7) })
    const measured = `1 MB in ${small.toFixed(1)} ms, 10 MB in ${large.toFixed(1)} ms: ${(large / small).toFixed(1)}×`
    rows.push({
      what: `redacting ${SECRET_COUNT} secrets in ${kind}`,
      measured,
      limit: "linear: at most 15×",
      holds: large <= 15 * small,
    })
  }
  return rows
}

/** Only the two plugins' own work is timed: their hooks are called as OpenCode 2 calls them. */
async function toolCallRows(cwd: string): Promise<Row[]> {
  const hooks = new Map<string, ((event: object) => unknown)[]>()
  const hook = (name: string, callback: (event: object) => unknown): unknown =>
    hooks.set(name, [...(hooks.get(name) ?? []), callback])
  const ctx = {
    app: { name: "bench" },
    location: { directory: cwd, project: { directory: cwd } },
    event: { subscribe: () => [] },
    ...Object.fromEntries(["tool", "permission", "session", "shell"].map((domain) => [domain, { hook }])),
  } as unknown as V2.Context
  const reporter = { problem: console.error } as Reporter
  const plugins = await enabledPlugins({ guard: true, audit: true }, reporter)
  const cleanups = []
  for (const plugin of plugins) cleanups.push(await plugin.setup(ctx))

  const text = OUTPUT_LINE.repeat(2048 / OUTPUT_LINE.length)
  const calls = {
    shell: { command: "cd packages/web && npm test 2>&1 | tail -30" },
    read: { path: `${cwd}/src/index.ts` },
  }
  const rows: Row[] = []
  for (const [tool, input] of Object.entries(calls)) {
    let count = 0
    const call = async (): Promise<void> => {
      const event = { tool, input, sessionID: "ses_1", agent: "build", messageID: tool, id: `call_${count++}` }
      for (const before of hooks.get("execute.before") ?? []) await before(event)
      const ended = {
        ...event,
        status: "completed",
        result: { content: [{ type: "text", text }], output: { content: text } },
      }
      for (const after of hooks.get("execute.after") ?? []) await after(ended)
    }
    const { ms } = await sideBySide(3000, { ms: () => elapsedMs(call) })
    rows.push({
      what: `guard and audit on a ${tool} call with 2 KB of output`,
      measured: microseconds(ms),
      limit: "at most 200 µs",
      holds: ms <= 0.2,
    })
  }
  for (const cleanup of cleanups) await cleanup?.()
  return rows
}

export default async function measure(): Promise<Row[]> {
  const ownHome = process.env.HOME
  const { home, cwd, remove } = makeProject()
  fs.writeFileSync(
    `${cwd}/.env`,
    Array.from({ length: SECRET_COUNT }, (_, index) => `KEY_${index}=${secretValue(index)}\n`).join(""),
  )
  try {
    return [...(await commandRows(home, cwd)), ...(await toolCallRows(cwd)), ...(await redactionRows(cwd))]
  } finally {
    process.env.HOME = ownHome
    remove()
  }
}
