import { execFileSync, spawnSync } from "node:child_process"
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { packageRoot } from "../../src/platform/package.ts"
import { analyzeFiles } from "../../src/plugins/tools/file-analyzer.ts"
import { gitStatus } from "../../src/plugins/tools/git-status.ts"
import { projectStats } from "../../src/plugins/tools/project-stats.ts"
import { elapsedMs, type Row, sideBySide } from "../measure.ts"

const FILES = 50_000
const LOG_LINES = 1_000_000
const SOURCES = String.raw`find . -name "*.ts" -o -name "*.js"`
const INCLUDE = `--include="*.ts" --include="*.js"`

const shell = (script: string, cwd: string): Buffer => execFileSync("bash", ["-c", script], { cwd, maxBuffer: 1 << 30 })

function makeRepository(root: string): void {
  for (let index = 0; index < FILES; index++) {
    const folder = path.join(root, `package-${index % 40}`, `module-${index % 1000}`)
    if (index < 1000) fs.mkdirSync(folder, { recursive: true })
    const block = `// About step ${index}\nexport function step${index}(value) {\n  return compute(value, "text")\n}\n\n`
    const text = block.repeat(4 + (index % 18)) + (index % 997 === 0 ? "// TODO\n" : "")
    fs.writeFileSync(path.join(folder, `file-${index}.${index % 3 ? "ts" : "js"}`), text)
  }
  // Git reads again every file that is as new as its index.
  shell(`git init -q && sleep 1 && git add -A && git -c user.name=b -c user.email=b@b -c gc.auto=0 commit -qm b`, root)
  fs.appendFileSync(path.join(root, "package-1/module-1/file-1.ts"), "changed\n")
}

async function toolRows(root: string): Promise<Row[]> {
  makeRepository(root)
  const scope = { directory: root, root, maxFiles: 50, signal: new AbortController().signal }
  const analyze = (pattern: string) => () => analyzeFiles({ pattern, filePattern: "*.{ts,js}" }, scope)
  const contests: [string, () => Promise<object>, string][] = [
    ["file-analyzer, a rare pattern", analyze("TODO"), `grep -r TODO . ${INCLUDE}`],
    ["file-analyzer, a common pattern", analyze("return"), `grep -r return . ${INCLUDE}`],
    [
      "project-stats",
      () => projectStats({ includeTests: true }, scope),
      `${SOURCES} | wc -l & ${SOURCES} | xargs wc -l | awk '{sum+=$1} END {print sum}' & grep -r // . ${INCLUDE} | wc -l; wait`,
    ],
    [
      "git-status",
      () => gitStatus({}, scope),
      "git rev-parse --abbrev-ref HEAD & git status --porcelain & git diff --name-only; wait",
    ],
  ]
  const rows: Row[] = []
  for (const [name, tool, script] of contests) {
    const { ours, theirs } = await sideBySide(5, {
      ours: () => elapsedMs(tool),
      theirs: () => elapsedMs(() => shell(script, root)),
    })
    const measured = `${ours.toFixed(0)} ms, the shell pipeline ${theirs.toFixed(0)} ms: ${(theirs / ours).toFixed(1)}×`
    rows.push({ what: `${name}, 50,000 files`, measured, limit: "at least 1×", holds: ours <= theirs })
  }
  return rows
}

function makeLog(file: string): void {
  const lines = Array.from({ length: 1000 }, (_, index) => {
    const start = { v: 1, time: new Date(1.8e12 + index * 1e3).toISOString(), session: `ses_${"a".repeat(26)}` }
    const call = { call: `call_${index}`, agent: "build", tool: ["shell", "read", "edit"][index % 3] }
    const input = { command: `npm test -- --run test/file-${index}.test.ts` }
    return `${JSON.stringify({ ...start, ...call, outcome: index % 100 ? "completed" : "blocked", durationMs: index, input })}\n`
  }).join("")
  for (let written = 0; written < LOG_LINES; written += 1000) fs.appendFileSync(file, lines)
}

async function logRows(file: string): Promise<Row[]> {
  makeLog(file)
  const peak = "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))"
  const hasJq = spawnSync("jq", ["--version"]).status === 0
  const contests = [
    ["--summary", "-n", "reduce inputs as $call ({}; .[$call.tool][$call.outcome] += 1)"],
    ["--outcome=blocked", "-c", 'select(.outcome == "blocked")'],
    [],
  ]
  const rows: Row[] = []
  for (const [flag, ...jq] of contests) {
    const args = ["--import", peak, `${packageRoot}/bin.cjs`, "log", file, ...(flag ? [flag] : [])]
    let megabytes = Number.NaN
    const ours = await elapsedMs(() => {
      megabytes = Number(spawnSync(process.execPath, args, { stdio: ["ignore", "ignore", "pipe"] }).stderr) / 1024
    })
    const theirs = flag && hasJq && (await elapsedMs(() => spawnSync("jq", [...jq, file], { stdio: "ignore" })))
    const beside = theirs ? `, jq ${theirs.toFixed(0)} ms: ${(theirs / ours).toFixed(1)}×` : ""
    rows.push({
      what: `plugspan log ${flag ?? "in full"}, a million lines`,
      measured: `${megabytes.toFixed(0)} MB and ${ours.toFixed(0)} ms${beside}`,
      limit: "at most 150 MB",
      holds: megabytes <= 150,
    })
  }
  return rows
}

export default async function measure(): Promise<Row[]> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "plugspan-bench-"))
  try {
    return [...(await toolRows(path.join(folder, "repository"))), ...(await logRows(path.join(folder, "audit.jsonl")))]
  } finally {
    fs.rmSync(folder, { recursive: true, force: true })
  }
}
