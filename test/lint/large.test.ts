// A large job takes other ways: batches, threads, and files that are skimmed and then parsed by the statement.
import fs from "node:fs"
import path from "node:path"
import { expect, test } from "vitest"
import { lintPaths } from "../../src/lint/index.ts"
import { jsonReport } from "../../src/lint/report/json.ts"
import { writeFiles } from "../support/computer.ts"
import { CASES } from "./cases/index.ts"
import { before, beforeV2, lint, PLUGIN, project, run, v1, v1Tool, v2 } from "./project.ts"

const LONG_COMMENT = `\n/* ${"é😀 export default console. ".repeat(30)} */\n`
const filler = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`filler/${index}.js`, LONG_COMMENT]))
const brief = ({ findings }) =>
  findings.map(({ file, line, column, rule }) => `${path.basename(file)}:${line}:${column} ${rule}`)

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

test.for([0, 30])("a skimmed module gives the same findings, with %i more statements in use", async (more) => {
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

test.for([
  [0, "console-output"],
  [300, "syntax"],
])("a chain of 20,000 terms gets one finding, among %i other files", async ([count, rule]) => {
  const chain = `export const sum = () => console.log(${"1 + ".repeat(20_000)}1)`
  const { findings } = await lint({
    ...filler(count),
    "a.js": v1("event: sum", 'import { sum } from "./sum.js"'),
    "sum.js": chain,
    "b.js": v1('"session.idle"() {}'),
  })
  expect(findings.map((finding) => finding.rule)).toEqual(["event-as-hook", rule])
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
