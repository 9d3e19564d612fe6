// A large job takes other ways: batches, threads, and trees that the bundle reads from the arena by the statement.
import { spawn, spawnSync } from "node:child_process"
import { once } from "node:events"
import fs from "node:fs"
import path from "node:path"
import { text } from "node:stream/consumers"
import { setTimeout } from "node:timers/promises"
import fc from "fast-check"
import { expect, test } from "vitest"
import { lintPaths } from "../../src/lint/index.ts"
import { jsonReport } from "../../src/lint/report/json.ts"
import { packageRoot } from "../../src/platform/package.ts"
import { writeFiles } from "../support/computer.ts"
import { CASES } from "./cases/index.ts"
import { before, beforeV2, lint, PLUGIN, project, run, v1, v1Tool, v2 } from "./project.ts"
import { splicedPlugin } from "./spliced.ts"

const LONG_COMMENT = `\n/* ${"é😀 export default console. ".repeat(30)} */\n`
const filler = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`filler/${index}.js`, LONG_COMMENT]))
const brief = ({ findings }) =>
  findings.map(({ file, line, column, rule }) => `${path.basename(file)}:${line}:${column} ${rule}`)
const bundled = (files) => JSON.parse(run(project(files), "--json", ".").stdout)

test("every rule finds the same in one large job, on threads, as in small ones", async () => {
  const cwd = project(filler(400))
  const expected = []
  for (const [index, files] of Object.values(CASES)
    .flatMap(({ bad }) => bad)
    .entries()) {
    const folder = `case-${String(index).padStart(3, "0")}`
    writeFiles(path.join(cwd, folder), typeof files === "string" ? { [PLUGIN]: files } : files)
    expected.push(...jsonReport(await lintPaths([folder], { cwd }), cwd).findings)
  }
  expect(expected.length).toBeGreaterThan(100)
  expect(JSON.parse(run(cwd, "--json", ".").stdout).findings).toEqual(expected)
})

test("spliced plugins, broken ones too, give the same findings from the arena as from JSON", async () => {
  const texts = fc.sample(fc.tuple(fc.constantFrom("", "/* é😀 */"), splicedPlugin), { seed: 2, numRuns: 600 })
  const cwd = project(Object.fromEntries(texts.map((parts, at) => [`${1000 + at}/${PLUGIN}`, parts.join("")])))
  const expected = []
  for (const at of texts.keys()) expected.push(...jsonReport(await lintPaths([`${1000 + at}`], { cwd }), cwd).findings)
  expect(new Set(expected.map(({ rule }) => rule)).size).toBeGreaterThan(20)
  // This rule is silenced by a tool in any of the files.
  const comparable = (findings) => findings.filter(({ rule }) => rule !== "wrong-tool-name")
  expect(comparable(JSON.parse(run(cwd, "--json", ".").stdout).findings)).toEqual(comparable(expected))
})

test.for([0, 60])("trees in the arena give the same findings, with %i more statements in use", async (more) => {
  const files = {
    [PLUGIN]: v1('"tool.execute.before": guard, ...more', 'import { guard, more } from "../lib/index.ts"'),
    ".opencode/lib/index.ts": `export * from "./empty.ts"\nexport * from "./guard.ts"\nexport { default as more } from "./more.js"${LONG_COMMENT}`,
    ".opencode/lib/empty.ts": LONG_COMMENT,
    ".opencode/lib/more.js": `#!/usr/bin/env node\n"use strict"${LONG_COMMENT}export default await Promise.resolve({ "session.idle": () => <b /> })`,
    ".opencode/lib/guard.ts": `\uFEFF${LONG_COMMENT}const SHELL = "shell"\r\n${"void SHELL\n".repeat(more)}
      function check(input: object): void
      function check(input) { if (input.tool === SHELL) console.log(input.args) }
      @sealed export class Noisy { say() { console.warn("é") } }
      export const guard = async (input) => check(input)`,
  }
  const small = brief(await lint(files))
  expect(small.map((finding) => finding.split(" ")[1]).sort()).toEqual([
    "console-output",
    "console-output",
    "event-as-hook",
    "unknown-field",
    "wrong-tool-name",
  ])
  expect(brief(bundled({ ...files, ...filler(300) }))).toEqual(small)
  expect(brief(await lint({ ...files, ...filler(300) }))).toEqual(small)
})

test("files in different batches are compared with each other", async () => {
  const long = (code) => code + LONG_COMMENT.repeat(50)
  const files = {
    ".opencode/plugins/a.ts": long(v2("")),
    ".opencode/plugins/b.ts": long(before('if (input.tool === "shell") throw new Error()')),
    ".opencode/plugins/c.ts": long(beforeV2("")),
  }
  const rulesOf = async (all) => (await lint(all)).findings.map(({ rule }) => rule)
  expect(await rulesOf(files)).toEqual(["wrong-tool-name", "duplicate-plugin"])
  const ownShell = long(v1Tool('return ""').replace("say-hello", "shell"))
  expect(await rulesOf({ ...files, ".opencode/plugins/d.ts": ownShell })).toEqual(["duplicate-plugin"])
})

test("two large jobs in one process keep their trees apart", async () => {
  const job = (name) => lint({ ...filler(300), [PLUGIN]: v1(`"${name}"() {}`) })
  const results = await Promise.all([job("session.idle"), job("tool.execute.befor")])
  expect(results.map(({ findings }) => findings.map(({ rule }) => rule))).toEqual([["event-as-hook"], ["unknown-hook"]])
})

const withSum = (body) => ({
  "a.js": v1("event: sum", 'import { sum } from "./sum.js"'),
  "sum.js": `export const sum = (a) => { console.log(a); ${body} }`,
  "b.js": v1('"session.idle"() {}'),
})
const rulesIn = ({ findings }) => findings.map(({ rule }) => rule)

test.for([0, 300])("a long sum and a long string are checked, among %i other files", (count) => {
  const files = withSum(`a = ${"1 + ".repeat(20_000)}"${"a=b?".repeat(20_000)}"`)
  expect(rulesIn(bundled({ ...filler(count), ...files }))).toEqual(["event-as-hook", "console-output"])
})

test.for([
  ["if (a) {} else ", "{}"],
  ["if (a) a();\nelse ", "a()"],
  ["a ? 1 :\n", "2"],
  ["a=", "1"],
  ["a => ", "1"],
  ["!!!", "a"],
])("a chain of %j that would crash the parser gets one finding", async ([link, end]) => {
  const files = withSum(link.repeat(20_000) + end)
  expect(rulesIn(bundled(files))).toEqual(["event-as-hook", "syntax"])
  expect(rulesIn(await lint(files))).toEqual(["event-as-hook", "syntax"])
})

const BIN = path.join(packageRoot, "bin.cjs")
const manyFaults = () =>
  project(Object.fromEntries(Array.from({ length: 1500 }, (_, at) => [`${at}.js`, v1('"session.idle"() {}')])))

test("a long report reaches a slow reader whole, also through a pipe that does not block", async () => {
  const cwd = manyFaults()
  // Node stops the pipe from blocking when it sets up the stream.
  fs.writeFileSync(path.join(cwd, ".stream.cjs"), "process.stdout")
  const whole = run(cwd, ".").stdout
  expect(whole).toContain("1500 errors")
  const env = { ...process.env, FORCE_COLOR: "0", XDG_CACHE_HOME: path.join(cwd, "cache") }
  const { stdout } = spawn(process.execPath, ["--require", "./.stream.cjs", BIN, "lint", "."], { cwd, env })
  await once(stdout, "readable")
  await setTimeout(300)
  expect(await text(stdout)).toBe(whole)
})

test.for([
  ["a reader that leaves early", '"$@" | head -n 1'],
  ["a limit on addresses", 'ulimit -v 3000000; "$@" | head -n 1'],
])("%s causes no error", ([, script]) => {
  const cwd = manyFaults()
  const env = { ...process.env, FORCE_COLOR: "0", XDG_CACHE_HOME: path.join(cwd, "cache") }
  const { stdout, stderr } = spawnSync("sh", ["-c", script, "sh", process.execPath, BIN, "lint", "."], { cwd, env })
  expect(String(stderr)).toBe("")
  expect(String(stdout)).toMatch(/^0\.js:.* event-as-hook/)
})

test("each kind of run adds its code to the compile cache once, and the others accept it", () => {
  const cwd = project({ ...filler(400), [PLUGIN]: v1('"session.idle"() {}') })
  const saved = (...args) => {
    run(cwd, ...args)
    return fs.statSync(path.join(cwd, "cache/plugspan/lint.v8")).mtimeMs
  }
  const kinds = [["."], [".opencode"], ["--json", ".opencode"]]
  const first = kinds.map((args) => saved(...args))
  expect(new Set(first).size).toBe(3)
  expect(kinds.map((args) => saved(...args))).toEqual(kinds.map(() => first[2]))
})

test("a compile cache that is stale, or cannot be written, changes nothing", () => {
  const cwd = project(v1('"session.idle"() {}'))
  const cache = path.join(cwd, "cache/plugspan/lint.v8")
  const first = run(cwd, ".opencode").stdout
  expect(first).toContain("event-as-hook")
  const { size } = fs.statSync(cache)
  expect(run(cwd, ".opencode").stdout).toBe(first)
  fs.truncateSync(cache, size >> 1)
  expect(run(cwd, ".opencode").stdout).toBe(first)
  fs.rmSync(path.dirname(cache), { recursive: true })
  fs.writeFileSync(path.dirname(cache), "")
  expect(run(cwd, ".opencode")).toMatchObject({ status: 1, stdout: first, stderr: "" })
})
