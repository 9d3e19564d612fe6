import { spawn, spawnSync } from "node:child_process"
import fs from "node:fs"
import { expect, onTestFinished, test, vi } from "vitest"
import { BIN, jsonLines, sandbox } from "./support.ts"

const line = (call, more = {}) =>
  `${JSON.stringify({ v: 1, time: `2027-01-0${call}T10:00:00.000Z`, session: "s1", call, agent: "build", tool: "shell", outcome: "completed", durationMs: 10, input: { command: "ls" }, ...more })}\n`

const LOG = {
  "log/audit-000009.jsonl":
    line(1) + line(2, { outcome: "blocked", error: "no", input: { command: 'rm "a"\n\x1b[2J' } }),
  "log/audit-000010.jsonl": `${line(3, { tool: "read", session: "s2", durationMs: 1500, input: { path: "shell" } })}{"v":1,"ti\n${line(4, { agent: "plan", exit: 1 })}`,
}

function log(...args) {
  const box = sandbox(LOG)
  const env = { ...box.environment(), TZ: "Asia/Tokyo" }
  return spawnSync(process.execPath, [BIN, "log", ...args], { cwd: box.directory, env, encoding: "utf8" })
}

test("it prints a row for each call, with the model's text made harmless", () => {
  const { stdout, stderr, status } = log("log")
  expect(stdout.split("\n")).toEqual([
    "2027-01-01 19:00:00  completed   10 ms  shell    ls",
    '2027-01-02 19:00:00  blocked     10 ms  shell    rm "a"\\n\\u001b[2J  → no',
    "2027-01-03 19:00:00  completed   1.5 s  read     shell",
    "2027-01-04 19:00:00  completed   10 ms  shell    ls  → exit 1",
    "",
  ])
  expect([stderr, status]).toEqual([expect.stringMatching(/cut short.*: 1\n/), 0])
})

test.each([
  ["--tool bash --outcome completed,error", [1, 4]],
  ["--session s1 --agent plan", [4]],
  ["--since 2027-01-02T19:00 --until 2027-01-04", [2, 3]],
  ['--grep "a"', [2]],
  ["--grep shell", [3]],
  ["-n 3", [2, 3, 4]],
])("it filters by %s", (flags, calls) => {
  expect(jsonLines(log("log", "--json", ...flags.split(" ")).stdout).map(({ call }) => call)).toEqual(calls)
})

test("it finds the folder that the config names, from anywhere in the project", () => {
  const box = sandbox({
    ...LOG,
    "opencode.json": { plugin: [["plugspan", { audit: { folder: "log" } }]] },
    "src/a": "",
  })
  const { stdout } = spawnSync(process.execPath, [BIN, "log", "--json"], {
    cwd: box.path("src"),
    env: box.environment(),
  })
  expect(jsonLines(stdout.toString())).toHaveLength(4)
})

test("it reads a log that an editor saved", () => {
  const box = sandbox({ saved: `\uFEFF${line(1).trim()}\r\n${line(2, { input: "é".repeat(200_000) }).trim()}` })
  const { stdout } = spawnSync(process.execPath, [BIN, "log", box.path("saved"), "--json"])
  expect(jsonLines(stdout.toString()).map(({ call }) => call)).toEqual([1, 2])
})

test("it summarises", () => {
  expect(log("log", "--summary").stdout.split("\n")).toEqual([
    "2027-01-01 19:00:00 to 2027-01-04 19:00:00",
    "tool   calls  completed  error  blocked    mean  longest",
    "shell      3          2      0        1   10 ms    10 ms",
    "read       1          1      0        0   1.5 s    1.5 s",
    "all        4          3      0        1  383 ms    1.5 s",
    "",
  ])
})

test.each([
  [[], "plugspan enable audit"],
  [["log", "--since", "2027-02-30"], "Use an age"],
  [["log", "--outcome", "failed"], "completed, error, blocked"],
])("it explains what is wrong with %j", (args, advice) => {
  expect(log(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(advice) })
})

test("it follows half-written lines, late lines in an older file, and new files", async () => {
  const box = sandbox(LOG)
  const child = spawn(process.execPath, [BIN, "log", box.path("log"), "--follow", "--json", "-n", "1"])
  onTestFinished(() => void child.kill())
  let output = ""
  child.stdout.on("data", (chunk) => (output += chunk))
  const seen = (calls) => vi.waitFor(() => expect(jsonLines(output).map(({ call }) => call)).toEqual(calls), 60_000)
  await seen([4])
  fs.appendFileSync(box.path("log/audit-000010.jsonl"), line(6).slice(0, 30))
  box.write({ "log/audit-000011.jsonl": line(5) })
  await seen([4, 5])
  fs.appendFileSync(box.path("log/audit-000010.jsonl"), line(6).slice(30))
  await seen([4, 5, 6])
})
