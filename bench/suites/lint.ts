import { spawnSync } from "node:child_process"
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { packageRoot } from "../../src/platform/package.ts"
import { elapsedMs, type Row, sideBySide } from "../measure.ts"

const FILES = 1000
const BUNDLE_BYTES = 5 << 20

const helper = (name: string): string => `
function ${name}(entries, { limit = 20, prefix = "" } = {}) {
  const counts = new Map()
  for (const entry of entries) {
    if (!entry.path?.startsWith(prefix)) continue
    counts.set(entry.kind, (counts.get(entry.kind) ?? 0) + entry.size)
  }
  return [...counts].sort((a, b) => b[1] - a[1]).slice(0, limit).map(([kind, size]) => \`\${kind}: \${size}\`)
}
`

/** A plugin with hooks, a tool, one fault, and helpers that it calls. */
function plugin(helpers: number): string {
  const names = Array.from({ length: helpers }, (_, index) => `summary${index}`)
  return `import { tool } from "@opencode-ai/plugin"
${names.map(helper).join("")}
export const Plugin = async ({ client, $, directory }) => ({
  "session.idle": async () => {},
  event: async ({ event }) => {
    if (event.type === "file.edited") await client.app.log({ body: { service: "p", level: "info", message: event.properties.file } })
  },
  "tool.execute.before": async (input, output) => {
    if (input.tool === "read" && output.args.filePath.endsWith(".env")) throw new Error("Not that file")
  },
  tool: {
    "size-report": tool({
      description: "Reports sizes by kind",
      args: { prefix: tool.schema.string() },
      async execute({ prefix }) {
        const entries = await $\`sizes \${directory}\`.json()
        return [${names.map((name) => `${name}(entries, { prefix })`).join(", ")}].flat().join("\\n")
      },
    }),
  },
})
`
}

function timed(exitCode: number, ...args: string[]): () => Promise<number> {
  return () =>
    elapsedMs(() => {
      const { status, stderr } = spawnSync(process.execPath, args, { maxBuffer: 1 << 28 })
      if (status !== exitCode) throw new Error(`${args.join(" ")} exited with ${status}: ${stderr}`)
    })
}

async function row(
  what: string,
  rounds: number,
  target: string,
  other: [string, ...string[]],
  times: number,
): Promise<Row> {
  const [name, ...args] = other
  const ms = await sideBySide(rounds, {
    ours: timed(1, path.join(packageRoot, "bin.js"), "lint", target),
    theirs: timed(0, ...args),
  })
  const ratio = ms.ours / ms.theirs
  const measured = `${ms.ours.toFixed(0)} ms, ${name} ${ms.theirs.toFixed(0)} ms, ${ratio.toFixed(2)}×`
  return { what, measured, limit: `at most ${times}×`, holds: ratio <= times }
}

export default async function measure(): Promise<Row[]> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "plugspan-bench-"))
  const [many, bundle] = [path.join(folder, ".opencode/plugins"), path.join(folder, "bundle.js")]
  const oxlint = path.join(packageRoot, "node_modules/oxlint/bin/oxlint")
  try {
    fs.mkdirSync(many, { recursive: true })
    for (let index = 0; index < FILES; index++) fs.writeFileSync(path.join(many, `${index}.ts`), plugin(6))
    fs.writeFileSync(bundle, plugin(Math.ceil(BUNDLE_BYTES / helper("summary0").length)))
    return [
      await row("one plugin", 31, path.join(many, "0.ts"), ["empty Node", "--eval", ""], 2),
      await row("1,000 plugins of 3 kB", 5, many, ["oxlint", oxlint, many], 4),
      await row("a 5 MB bundle", 3, bundle, ["oxlint", oxlint, bundle], 10),
    ]
  } finally {
    fs.rmSync(folder, { recursive: true })
  }
}
