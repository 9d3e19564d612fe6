import fs from "node:fs"
import path from "node:path"
import { createOpencodeClient } from "@opencode-ai/sdk"
import { expect, test } from "vitest"
import { CLIENT_METHODS } from "../../src/lint/model/client.ts"
import { RULES } from "../../src/lint/rules/index.ts"
import { packageRoot } from "../../src/platform/package.ts"
import { before, lint, PLUGIN, project, rulesBrokenBy, run, v1, v2 } from "./project.ts"

const BROKEN = v1('\n  "session.idle": async () => {},\n')
const NOISY = before("console.log(1)")

test("shows the place, the rule, the consequence and the fix", () => {
  expect(run(project(BROKEN))).toMatchObject({
    status: 1,
    stdout: `.opencode/plugins/p.ts:4:3 error event-as-hook "session.idle" is an event, not a hook
  3 │ export const P = async ({ client, $ }) => ({
  4 │   "session.idle": async () => {},
    │   ^^^^^^^^^^^^^^
  It is accepted without an error and never called.
  Fix: Write event: async ({ event }) => { if (event.type === "session.idle") … }.

1 error and 0 warnings in 1 file, with 1 plugin.
1 plugin for OpenCode 1 only: OpenCode 2 needs plugspan to run it.
`,
  })
})

test("exits with 0 for warnings unless strict, and with 2 when it cannot check", () => {
  const cwd = project(NOISY)
  const flags = [[], ["--strict"], ["--strict", "--ignore", "console-output"], ["absent"], ["--ignore", "x"], ["--x"]]
  expect(flags.map((args) => run(cwd, ...args).status)).toEqual([0, 1, 0, 2, 2, 2])
  expect(run(project({ "a.txt": "" }))).toMatchObject({ status: 2, stderr: expect.stringContaining("no source") })
})

test("prints JSON and SARIF", () => {
  const cwd = project({ ".opencode/plugins/a b.ts": BROKEN })
  expect(JSON.parse(run(cwd, "--json").stdout)).toMatchObject({
    version: 1,
    errors: 1,
    plugins: [{ file: ".opencode/plugins/a b.ts", api: "v1" }],
    findings: [{ rule: "event-as-hook", severity: "error", line: 4, column: 3, endColumn: 17, fixable: false }],
  })
  const [{ tool, results }] = JSON.parse(run(cwd, "--sarif").stdout).runs
  expect(tool.driver.rules[results[0].ruleIndex].id).toBe("event-as-hook")
  expect(results[0].locations[0].physicalLocation).toMatchObject({
    artifactLocation: { uri: ".opencode/plugins/a%20b.ts" },
    region: { startLine: 4, startColumn: 3 },
  })
})

test("shows a minified line in part, and no control characters", () => {
  const { stdout } = run(
    project(v1('/* \x1b[2J */ "session.idle"() {}', "").replace("export", `${"void 0;".repeat(9999)}export`)),
  )
  expect(stdout).toContain('"session.idle"() {}')
  expect(stdout.length).toBeLessThan(700)
  expect(stdout).not.toContain("\x1b")
})

test("without a path, leaves out the code of a project that only uses OpenCode", () => {
  const cwd = project({ "package.json": { name: "app" }, "src/flow.js": "let a: ?B", [PLUGIN]: v2("") })
  expect([run(cwd).status, run(cwd, ".").status]).toEqual([0, 1])
})

test("a file that does not parse gets one finding, and the rest are still checked", async () => {
  const { findings } = await lint({ "a.ts": "let (;\nlet );", "b.ts": BROKEN })
  expect(findings.map(({ rule }) => rule)).toEqual(["syntax", "event-as-hook"])
})

test("follows a named file's imports, and runs nothing", async () => {
  const files = { "index.js": 'export * from "./hooks.js"\nprocess.exit(9)', "hooks.js": BROKEN, "other.js": "(" }
  const { findings } = await lint(files, {}, ["index.js"])
  expect(findings.map(({ file }) => path.basename(file))).toEqual(["hooks.js"])
})

test("exports that TypeScript erases are none", async () => {
  const types = `export type A = 1; export declare const b: 1; const c = 1; export type { c }; export { type c as d }
    export type * from "./absent.ts"; export default interface E {}`
  expect((await lint(v1("", types))).findings).toEqual([])
})

test("resolves an import as Bun does: an added extension comes before a swapped one", async () => {
  const files = { "index.js": 'export * from "./a.js"', "a.js.ts": BROKEN, "a.ts": BROKEN }
  const { findings } = await lint(files, {}, ["index.js"])
  expect(findings.map(({ file }) => path.basename(file))).toEqual(["a.js.ts"])
})

test("bears circles of imports, variables and calls", async () => {
  const files = {
    [PLUGIN]: `export * from "../b.ts"\n${v1("...a, ...f(), event: g", "const a = { ...a }, f = () => f(), g = (e) => g(e.event)")}`,
    ".opencode/b.ts": 'export * from "./plugins/p.ts"',
  }
  expect(await rulesBrokenBy(files)).toEqual([])
})

test.for([
  ["// plugspan-disable-next-line console-output -- for debugging\nconsole.log(1)\n", []],
  ["console.log(1) /* plugspan-disable-line */\n", []],
  ["console.log(1)\n// plugspan-disable syntax, console-output\n", []],
  ["// plugspan-disable-next-line syntax\nconsole.log(1)\n", ["console-output"]],
  ["// plugspan-disable-next-line\n\nconsole.log(1)\n", ["console-output"]],
] as const)("suppression %#", async ([body, left]) => {
  expect(await rulesBrokenBy(before(body))).toEqual(left)
})

test("says what differs for a bridged plugin, only on the OpenCode that is asked about", async () => {
  const plugin = v2(
    'await ctx.session.hook("retry", f); await ctx.mcp.transform(f); await ctx.storage.get("a"); ctx.rpc.register(f)',
  )
  expect((await lint(plugin, { as: "v1" })).findings.map(({ message }) => message)).toEqual([
    'On OpenCode 1, "session.retry" is not available',
    'On OpenCode 1, "mcp.transform" works with a difference',
    'On OpenCode 1, "rpc.register" is not available',
  ])
  expect(await rulesBrokenBy(plugin, { as: "v2" })).toEqual([])
})

test("the table of client methods is the SDK's", () => {
  const methodsOf = (part: object, prefix = ""): string[] => [
    ...Object.getOwnPropertyNames(Object.getPrototypeOf(part)).flatMap((name) =>
      name === "constructor" ? [] : prefix + name,
    ),
    ...Object.entries(part).flatMap(([name, inner]) =>
      name === "_client" ? [] : methodsOf(inner, `${prefix}${name}.`),
    ),
  ]
  expect([...CLIENT_METHODS].sort()).toEqual(methodsOf(createOpencodeClient()).sort())
})

test("the manual lists every rule", () => {
  const rows = fs
    .readFileSync(path.join(packageRoot, "docs/lint.md"), "utf8")
    .match(/^\| `[a-z-]+` \| (error|warning) .*/gm)
  expect(rows).toEqual(RULES.map(({ id, severity, summary }) => `| \`${id}\` | ${severity} | ${summary} |`))
})
