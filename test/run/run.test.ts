import { existsSync, readdirSync, readFileSync } from "node:fs"
import { createRequire } from "node:module"
import path from "node:path"
import { pathToFileURL } from "node:url"
import { parseSync } from "oxc-parser"
import { expect, test } from "vitest"
import { packageRoot } from "../../src/platform/package.ts"
import { findBinary } from "../../src/testing/real/binary.ts"
import { until } from "../../src/testing/until.ts"
import { project } from "./project.ts"

const GUARD = `import { spawnSync } from "node:child_process"
export const Guard = async (_: unknown, options?: { word?: string }) => ({
  async "tool.execute.before"(input, output) {
    console.log("noise")
    spawnSync("echo", ["more noise"], { stdio: "inherit" })
    if (output.args.filePath?.endsWith(".env")) throw new Error("not that file")
    if (input.tool === "bash") output.args.command += " " + (options?.word ?? "changed")
  },
})`
const BRIEF = `export default { id: "brief", async setup(ctx) {
  await ctx.session.hook("context", (event) => void event.system.push({ type: "text", text: "Be brief." }))
  setInterval(() => {}, 1000)
} }`
const FILES = { ".opencode/plugins/guard.ts": GUARD, ".opencode/plugins/brief.js": BRIEF, ".env": "KEY=1\n" }
const CALLS = ["--call", 'read {"path":".env"}', "--call", 'bash {"command":"echo said"}']

test.each(["v1", "v2"])("--json as %s prints one object, whatever the plugins print or leave running", async (as) => {
  const { stdout, stderr, code } = await project(FILES).run("--as", as, "--json", "--prompt", "Hello", ...CALLS)
  const report = JSON.parse(stdout)
  expect(report).toMatchObject({
    runtime: "node",
    prompt: "Hello",
    system: expect.stringContaining("Be brief."),
    plugins: [
      { name: ".opencode/plugins/guard.ts", status: as === "v1" ? "native" : "bridged" },
      { name: ".opencode/plugins/brief.js", status: as === "v2" ? "native" : "bridged" },
    ],
    calls: [
      { tool: "read", status: "error", output: expect.stringContaining("not that file") },
      { tool: as === "v1" ? "bash" : "shell", status: "completed", output: "said changed\n" },
    ],
  })
  expect(report.tools).toContainEqual(expect.objectContaining({ name: "read", description: expect.any(String) }))
  expect([stderr, code]).toEqual(["noise\nmore noise\n".repeat(2), 0])
})

test("the trace says who blocked and changed what, and that calls really run", async () => {
  const { stdout } = await project(FILES).run(
    "--as",
    "v2",
    ...CALLS,
    "--call",
    String.raw`shell {"command":"printf '\\033[2J\\a'"}`,
  )
  expect(stdout).toContain("really run")
  expect(stdout).toContain("guard.ts  OpenCode 1 plugin, bridged by plugspan")
  expect(stdout).toMatch(/guard\.ts {2}tool\.execute\.before {2}blocked {2}[\d.]+ ms\n +not that file/)
  expect(stdout).toMatch(/changed {2}[\d.]+ ms\n +args\.command \+= " changed"/)
  expect(stdout).toMatch(/brief\.js {2}session\.context {2}changed.*\n.*Be brief\./)
  expect(stdout).not.toMatch(/[^\P{Cc}\n]/u)
})

test("plugin arguments replace the project's plugins, and take options", async () => {
  const { stdout } = await project({ ...FILES, "my lib/ärger.ts": GUARD }).run(
    "my lib/ärger.ts",
    "--as",
    "v1",
    "--json",
    "--options",
    '{"word":"given"}',
    ...CALLS,
  )
  expect(JSON.parse(stdout)).toMatchObject({
    plugins: [{ name: "my lib/ärger.ts" }],
    calls: [{}, { output: "said given\n" }],
  })
})

test("a rejected request ends the turn, and later calls do not run", async () => {
  const { sandbox, run } = project({ ".env": "KEY=1\n" })
  const { stdout } = await run(
    "--as",
    "v1",
    "--json",
    "--answer",
    "reject",
    ...CALLS.slice(0, 2),
    "--call",
    'write {"path":"b","content":""}',
  )
  expect(JSON.parse(stdout).calls.map(({ status }) => status)).toEqual(["error", "skipped"])
  expect(existsSync(sandbox.path("b"))).toBe(false)
})

test("--command plays a slash command", async () => {
  const { stdout } = await project({ ".opencode/commands/review.md": "Review $ARGUMENTS" }).run(
    "--as",
    "v2",
    "--json",
    "--command",
    "/review src",
  )
  expect(JSON.parse(stdout).prompt).toBe("Review src")
})

test.each([
  [["--call", "read {path:1}"], "not JSON"],
  [["--call", "read [1]"], "JSON object"],
  [["./absent.ts", "--as", "v1"], "no plugin at ./absent.ts"],
  [["--as", "v3"], "v1, v2"],
  [["--as", "v1", "--runtime", "bun"], "needs bun or opencode"],
])("refuses %j", async (args, message) => {
  expect(await project({}).run(...args)).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(message) })
})

test("nothing runs when a config, and so its rules, cannot be read", async () => {
  const { sandbox, run } = project({ "opencode.json": '{ "permission": { "edit": "deny" ' })
  const outcome = await run("--as", "v1", "--call", 'write {"path":"b","content":""}')
  expect(outcome).toMatchObject({ code: 2, stderr: expect.stringContaining("opencode.json") })
  expect(existsSync(sandbox.path("b"))).toBe(false)
})

test("on Node, an effect plugin, a built-in and the client work, also from the cached code of a first run", async () => {
  const effect = pathToFileURL(createRequire(import.meta.url).resolve("effect"))
  const { sandbox, run } = project({
    "opencode.json": { plugin: [[pathToFileURL(packageRoot).href, { guard: true }]] },
    ".opencode/plugins/effect.js": `import { Effect } from "${effect}"
      export default { id: "effect", effect: (ctx) => ctx.session.hook("context", (event) =>
        Effect.sync(() => void event.system.push({ type: "text", text: "From an effect." }))) }`,
    ".opencode/plugins/client.ts": `export const P = async ({ client }: any) => ({
      "chat.message": () => client.tui.showToast({ body: { message: "hello", variant: "info" } }) })`,
  })
  const calls = ["--call", 'shell {"command":"cat .env"}', "--call", 'glob {"pattern":"*.json"}']
  for (const _ of ["first", "cached"]) {
    const { stdout, stderr } = await run("--as", "v2", "--json", ...calls)
    expect(JSON.parse(stdout), stderr).toMatchObject({
      problems: [],
      system: expect.stringContaining("From an effect."),
      toasts: [{ message: "hello" }],
      calls: [{ output: expect.stringContaining("secret.read") }, { output: expect.stringContaining("opencode.json") }],
    })
    expect(existsSync(sandbox.path("~/.cache/plugspan/run.v8"))).toBe(true)
  }
})

test("the code that is cached has no import(), which would throw there", () => {
  const text = readFileSync(path.join(packageRoot, "dist/cli/fast-run/stage/common.cjs"), "utf8")
  const { dynamicImports } = parseSync("common.js", text).module
  expect(dynamicImports.map(({ start, end }) => text.slice(start, end))).toEqual([])
})

test("a plugin that fails or exits is no success", async () => {
  const { run } = project({
    "throws.js": `export const P = async () => { throw new Error("no key") }`,
    "exits.js": "process.exit(0)",
  })
  expect(await run("throws.js", "--as", "v1")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/failed: .*no key/),
  })
  expect(await run("exits.js", "--as", "v1")).toMatchObject({ code: 2, stderr: expect.stringContaining("ended early") })
})

test("a plugin gets Bun from the user's OpenCode, but not the project's .env", async () => {
  const plugin = `export const P = async () => ({ tool: { probe: { description: "", args: {},
    execute: async () => [await Bun.$\`echo bun\`.text(), process.env.KEY, process.env.BUN_BE_BUN].join() } } })`
  const { run } = project({ "p.js": plugin, ".env": "KEY=1\n" }, [path.dirname(await findBinary("v1"))])
  const { stdout } = await run("p.js", "--as", "v1", "--json", "--call", "probe")
  expect(JSON.parse(stdout)).toMatchObject({ runtime: "bun", calls: [{ output: "bun\n,," }] })
})

test.each([
  { as: "v1", plugins: [".opencode/plugins/guard.ts", ".opencode/plugins/brief.js"] },
  { as: "v2", plugins: [] },
] as const)("--real on $as gives the same calls, and stores no session", async ({ as, plugins }) => {
  const { sandbox, run } = project(FILES, [path.dirname(await findBinary(as))])
  const play = async (...more) => JSON.parse((await run(...plugins, "--as", as, "--json", ...CALLS, ...more)).stdout)
  const [real, standalone] = [await play("--real"), await play()]
  expect(real).toMatchObject({ runtime: "opencode", plugins: standalone.plugins, calls: standalone.calls })
  expect(real.system).toContain("Be brief.")
  expect(readdirSync(sandbox.home)).not.toContain(".local")
})

test("--watch cleans up, reloads and replays, and a syntax error keeps the last good version", async () => {
  const plugin = `import { word } from "./word.ts"
    export const P = async () => ({ dispose: async () => console.error("cleaned " + word), tool: { say: { description: "", args: {}, execute: async () => word } } })`
  const { sandbox, start } = project({ "p.ts": plugin, "word.ts": 'export const word = "one"' })
  const { child, printed, ended } = start("p.ts", "--as", "v1", "--json", "--watch", "--call", "say")
  const said = () =>
    printed.stdout
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line).calls[0].output)
  for (const [index, source] of [
    'export const word = "two"',
    "export const = ",
    'export const word = "three"',
  ].entries()) {
    await until(() => said().length > index)
    sandbox.write({ "word.ts": source })
  }
  await until(() => said().length === 4)
  child.kill("SIGINT")
  const { stderr } = await ended
  expect(said()).toEqual(["one", "two", "two", "three"])
  expect(stderr.match(/cleaned \w+|last good version/g)).toEqual([
    "cleaned one",
    "last good version",
    "cleaned two",
    "cleaned three",
  ])
})
