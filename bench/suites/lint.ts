import { spawnSync } from "node:child_process"
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { globSync } from "tinyglobby"
import { packageRoot } from "../../src/platform/package.ts"
import { elapsedMs, type Row, sideBySide } from "../measure.ts"

const FILES = 1000
const PACKAGES = 25
const BUNDLE_BYTES = 5 << 20
/** NODE_EXTRA_CA_CERTS alone can double Node's start, which would flatter every ratio. */
const BARE = { HOME: os.homedir(), PATH: process.env.PATH }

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

const namesOf = (count: number): string[] => Array.from({ length: count }, (_, index) => `summary${index}`)

/** A plugin with hooks, a tool and one fault. It calls the helpers that `head` defines or imports. */
function plugin(names: string[], head = names.map(helper).join("")): string {
  return `import { tool } from "@opencode-ai/plugin"
${head}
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
      const { status, stderr } = spawnSync(process.execPath, args, { env: BARE, maxBuffer: 1 << 28 })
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
    ours: timed(1, path.join(packageRoot, "bin.cjs"), "lint", target),
    theirs: timed(0, ...args),
  })
  const ratio = ms.ours / ms.theirs
  const measured = `${ms.ours.toFixed(0)} ms, ${name} ${ms.theirs.toFixed(0)} ms, ${ratio.toFixed(2)}×`
  return { what, measured, limit: `at most ${times}×`, holds: ratio <= times }
}

/** A package whose plugin imports the other files, of 3 kB each. */
function writePackage(folder: string, files: number): void {
  const names = namesOf(files - 1)
  fs.mkdirSync(folder)
  fs.writeFileSync(
    path.join(folder, "package.json"),
    JSON.stringify({ name: "p", dependencies: { "@opencode-ai/plugin": "1" } }),
  )
  fs.writeFileSync(
    path.join(folder, "index.ts"),
    plugin(names, names.map((name) => `import { ${name} } from "./${name}.ts"`).join("\n")),
  )
  for (const name of names) {
    const helpers = [name, ...namesOf(7).map((other) => `${other}More`)]
    fs.writeFileSync(path.join(folder, `${name}.ts`), `${helpers.map(helper).join("")}export { ${helpers.join(", ")} }`)
  }
}

export default async function measure(): Promise<Row[]> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "plugspan-bench-"))
  const at = (name: string): string => path.join(folder, name)
  const oxlint = (target: string): [string, ...string[]] => [
    "oxlint",
    path.join(packageRoot, "node_modules/oxlint/bin/oxlint"),
    target,
  ]
  try {
    fs.mkdirSync(at("packages"))
    for (let index = 0; index < PACKAGES; index++) writePackage(at(`packages/${index}`), FILES / PACKAGES)
    fs.mkdirSync(at(".opencode/plugins"), { recursive: true })
    for (let index = 0; index < FILES; index++)
      fs.writeFileSync(at(`.opencode/plugins/${index}.ts`), plugin(namesOf(1)))
    fs.writeFileSync(at("bundle.js"), plugin(namesOf(Math.ceil(BUNDLE_BYTES / helper("summary0").length))))
    for (const copy of ["a", "b"]) fs.cpSync(path.join(packageRoot, "src"), at(`own/${copy}`), { recursive: true })
    fs.writeFileSync(at("own/plugin.ts"), plugin(namesOf(1)))
    const ownFiles = globSync("**/*.ts", { cwd: at("own") }).length.toLocaleString("en")
    return [
      await row("one plugin", 31, at(".opencode/plugins/0.ts"), ["empty Node", "--eval", ""], 2),
      await row(`${ownFiles} files of plugspan's source`, 11, at("own"), oxlint(at("own")), 4),
      await row("1,000 files in 25 packages", 11, at("packages"), oxlint(at("packages")), 4),
      await row("1,000 files, each a plugin", 11, at(".opencode"), oxlint(at(".opencode")), 4),
      await row("a 5 MB bundle", 3, at("bundle.js"), oxlint(at("bundle.js")), 10),
    ]
  } finally {
    fs.rmSync(folder, { recursive: true })
  }
}
