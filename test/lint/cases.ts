// For each rule: projects that break it and no other, and their near misses, which break none.
import type { Files } from "../../src/testing.ts"
import { before, beforeV2, PLUGIN, v1, v1Tool, v2, v2Tool } from "./project.ts"

const GUARD = before(`if (input.tool === "bash") throw new Error("no")`)
const EXEC = `import { exec, execFile, execSync, spawn } from "node:child_process"`
const onEvent = (body: string) => v1(`event: async ({ event }) => { ${body} }`)
const listener = (body: string, options = "") =>
  v2(`void (async () => { for await (const event of ctx.event.subscribe(${options})) { ${body} } })()`)
const factory = (body: string) => `export const P = async ({ client }) => { ${body}; return { event() {} } }`
const pack = (manifest: object, files: Files = { "index.js": "export const P = async () => ({ event() {} })" }) => ({
  "package.json": { name: "p", keywords: ["opencode-plugin"], ...manifest },
  ...files,
})
const withPlugspan = (source: string) => ({
  [PLUGIN]: source,
  ".opencode/package.json": { dependencies: { plugspan: "1" } },
})
const importing = (specifier: string) => `import x from "${specifier}"\nexport const P = async () => ({ event: x })`

export const CASES: Record<string, { bad: (string | Files)[]; good: (string | Files)[] }> = {
  syntax: {
    bad: [
      "export const = ;;; )(",
      `x = ${"[".repeat(50_000)}`,
      { "opencode.json": "{,}" },
      { "package.json": "{" },
      { "opencode.json": { plugin: "a" } },
      { "opencode.json": { plugin: [1] } },
    ],
    good: [
      { "a.js": "if (done) return\nmodule.exports = <a />" },
      { "opencode.jsonc": '\uFEFF{ // mine\r\n"plugin": ["a",],}' },
    ],
  },
  "plugin-shape": {
    bad: [
      "export default { setup() {} }",
      'export const plugin = { id: "p", setup() {} }',
      "export default { server: async () => ({}) }",
      'export default { id: "p", server: async () => ({}), tui() {} }',
      'export default { "tool.execute.before"() {} }',
      "const P = async () => ({})",
    ],
    good: [
      'import { Plugin } from "@opencode/plugin"\nexport default Plugin.define({ id: "p", setup() {} })',
      'export default { id: "p", tui() {} }',
      "module.exports = async () => ({})",
      pack({ main: "index.js" }, { "index.js": "export default { server: async () => ({}) }" }),
    ],
  },
  "non-function-export": {
    bad: [
      `${GUARD}export const VERSION = "1"`,
      `${GUARD}export enum Mode { A }`,
      { [PLUGIN]: `${GUARD}export * from "../lib"`, ".opencode/lib.ts": "export const seen = new Set()" },
    ],
    good: [
      `${GUARD}export const VERSION = "1"\nexport default { id: "p", server: P }`,
      `${GUARD}type A = 1\nexport type { A }\nexport interface B {}`,
      pack(
        { main: "index.js" },
        { "index.js": 'export { P } from "./p.js"', "p.js": "export const P = async () => ({ event() {} }), N = 1" },
      ),
    ],
  },
  "exported-helper": {
    bad: [
      `${GUARD}export function find(list) { return list[0] ?? null }`,
      `${GUARD}export const isEnv = (f) => f.endsWith(".env")`,
      `${GUARD}export class Store {}`,
    ],
    good: [`${GUARD}export default P`, `${GUARD}export const Other = async () => ({})`],
  },
  "shadowed-export": {
    bad: [
      `${GUARD}export default { id: "p", setup() {} }`,
      `${GUARD}export default { id: "p", server: async () => ({}) }`,
    ],
    good: [
      `${GUARD}export default { id: "p", setup() {}, server: P }`,
      `${GUARD}export default { id: "p", server: (input) => P(input) }`,
    ],
  },
  "no-hooks-returned": {
    bad: ["export const P = async ({ client }) => { void client }", factory("if (process.env.OFF) return")],
    good: [factory("if (process.env.OFF) return {}"), factory("[1].forEach(() => { return })")],
  },
  "startup-hang": {
    bad: [
      factory("await client.session.list()"),
      factory("await Promise.all([client.config.get().catch(() => {})])"),
      `async function load(api) { return api.app.agents() }\n${factory("await load(client)")}`,
      v1("config: async () => { await client.tui.showToast({ body: {} }) }"),
      v2("await new Promise(() => {})"),
      v2("for await (const event of ctx.event.subscribe()) void event"),
    ],
    good: [
      factory("await client.app.log({ body: {} })"),
      factory("void client.session.list()"),
      factory("await Promise.race([client.session.list(), Bun.sleep(9)])"),
      onEvent("await client.session.list()"),
      "const load = async (api) => api && (await api.app.agents())\nexport const P = async ({ client }) => (await load(), { event: () => load(client) })",
      v2("await new Promise((resolve) => setTimeout(resolve, 9))"),
    ],
  },
  "stray-setup": {
    bad: [v2("await ctx.tool.list()").replace("async setup", "server: async () => ({}), async setup")],
    good: ['if (!("tool" in ctx)) return', "if (!ctx.tool) return"].map((guard) =>
      v2(`${guard}; await ctx.tool.list()`).replace("async setup", "server: async () => ({}), async setup"),
    ),
  },
  "unknown-hook": {
    bad: [
      v1('"tool.execute.befor"() {}'),
      v1("tools: {}"),
      v1("onStart() {}"),
      v1("...extra()", 'const extra = () => ({ "chat.system.transform"() {} })'),
      'export const P = async () => { const hooks = {}; hooks["chat.mesage"] = () => {}; return hooks }',
      v2('await ctx.tool.hook("tool.execute.before", () => {})'),
      v2('const { session } = ctx; await session.hook("experimental.model.resolve", () => {})'),
    ],
    good: [
      v1('name: "p", version: 1, dispose() {}'),
      v2('await ctx.session.hook("context", () => {})'),
      v2('other.tool.hook("x", () => {})'),
    ],
  },
  "event-as-hook": {
    bad: [v1('"session.idle": async () => {}'), v2('await ctx.session.hook("idle", () => {})')],
    good: [v1("event: ({ event }) => handlers[event.type]?.()", 'const handlers = { "session.idle"() {} }')],
  },
  "permission-ask": { bad: [v1('async ["permission.ask"](input, output) { output.status = "deny" }')], good: [] },
  "replaced-output": {
    bad: [
      before('output.args = { command: "ls" }'),
      before("patch(output)", "function patch(call) { call.args = { ...call.args, a: 1 } }"),
      before("output = { args: {} }"),
      v1('"experimental.chat.system.transform": async (_, output) => { output.system = ["a"] }'),
    ],
    good: [
      before('output.args.command = "ls"'),
      before("const { args } = output; args.a = 1; output.args = args"),
      beforeV2("event.input = { a: 1 }"),
      v1('"shell.env": async (_, output) => { output.env = { A: "1" } }'),
    ],
  },
  "returned-value": {
    bad: [
      before("return { block: true }"),
      before("return false"),
      v1('"shell.env": async () => ({ env: { A: "1" } })'),
      beforeV2('return "deny"'),
    ],
    good: [
      before("return"),
      before("return check(input)"),
      before("output.args.a = 1; return output"),
      before("[1].map(() => { return { a: 1 } })"),
    ],
  },
  "unknown-field": {
    bad: [
      before('input.args.command = "ls"'),
      v1('"tool.execute.before": async ({ tool, args }) => check(args)'),
      before("output.abort = true"),
      v1(
        '"tool.execute.before": safely("a", (input) => check(input.args))',
        "const safely = (_, f) => async (...all: any[]) => f(...all)",
      ),
      beforeV2("check(event.args.path)"),
      onEvent("check(event.data.sessionID)"),
      listener("check(event.properties.sessionID)"),
    ],
    good: [
      v1('"tool.execute.after": async (input) => check(input.args)'),
      before("check(output.args ?? input.args)"),
      v1(
        '"tool.execute.before": joined((call) => check(call.args))',
        "const joined = (f) => (a, b) => f({ ...a, ...b })",
      ),
      before("[1].forEach((input) => input.args)"),
      onEvent('if (typeof event.time === "number") check(event.time)'),
    ],
  },
  "wrong-tool-name": {
    bad: [
      beforeV2('if (event.tool === "bash") throw 1'),
      before('switch (input.tool) { case "shell": throw 1 }'),
      before('if (input.tool !== "Bash") return'),
      beforeV2("if (RISKY.has(event.tool)) throw 1", 'const RISKY = new Set(["edit", "apply_patch"])'),
      v2('await ctx.permission.hook("evaluate", (event) => { if (event.action === "bash") event.effect = "deny" })'),
    ],
    good: [
      beforeV2('if (["bash", "shell"].includes(event.tool)) throw 1'),
      before('if (input.tool === "github_search") throw 1'),
    ],
  },
  "wrong-argument-name": {
    bad: [
      beforeV2(
        'const input = event.input as any; if (event.tool === "read" && input.filePath?.endsWith(".env")) throw 1',
      ),
      beforeV2("const { filePath } = event.input"),
      before('if (input.tool === "read") check(output.args.path)'),
      before('if (input.tool === "write") check(output.args.file_path)'),
    ],
    good: [
      beforeV2('if (event.tool === "read") check(event.input.path ?? event.input.filePath)'),
      before('if (input.tool === "grep") check(output.args.path)'),
      before("check(output.args.path)"),
      beforeV2('if (event.tool === "my-tool") check(event.input.filePath)'),
    ],
  },
  "dead-event": {
    bad: [
      listener('if (event.type === "session.idle") done()'),
      listener("", '{ types: ["message.updated"] }'),
      onEvent('const { type } = event; if (type === "sesion.idle") done()'),
    ],
    good: [
      onEvent('if (event.type === "session.idle") done()'),
      onEvent('if (/x/.test(event.type) || event.properties.part.type === "text") done()'),
      listener('if (event.type === "session.idle" || event.type === "session.execution.succeeded") done()'),
    ],
  },
  "event-location": {
    bad: [listener('if (event.location?.directory === here && event.type === "session.execution.failed") done()')],
    good: [listener('if (event.location?.directory === here && event.type === "permission.asked") done()')],
  },
  "event-throws": { bad: [v1("event() { throw 1 }")], good: [v1("event() { try { throw 1 } catch {} }")] },
  "missing-context": {
    bad: [
      v1Tool("await context.client.session.list(); return 'a'"),
      v1Tool("const { $ } = context; return $`ls`.text()"),
      v2("ctx.client.app.log()"),
    ],
    good: [v1Tool("await client.session.list(); return context.directory"), v2("check(ctx.config?.a)")],
  },
  "undefined-name": {
    bad: [before("await Bus.publish(1)"), "export const P = async () => ({ event: () => client.session.list() })"],
    good: [before("await Bus.publish(1)", "const Bus = make()")],
  },
  "client-method": {
    bad: [before("await client.message.list()"), factory('client.registerTool("a", {})')],
    good: [
      before("await client.session.status()"),
      before("await client.question?.reply()"),
      before("await client._client.post({})"),
      before("(await client.session.list()).data.map(f)"),
    ],
  },
  "client-body": {
    bad: [
      before('await client.app.log({ service: "p", level: "info", message: "m" })'),
      before("await client.session.messages({ sessionID: 1 })"),
    ],
    good: [before("await client.app.log({ body })"), before("await client.session.messages({ ...where })")],
  },
  "shell-api": {
    bad: [before("await $`ls`.quiet().exitCode()"), before("await $`ls`.text().trim()")],
    good: [
      before("(await $`ls`.text()).trim(); (await $`ls`).exitCode; $`ls`.text().then(f)"),
      before("(await $`ls`).text().trim()"),
    ],
  },
  "shell-injection": {
    bad: [
      v1Tool("return execSync(`grep ${args.name} .`).toString()", undefined, EXEC),
      v1Tool(
        'const line = "ls " + args.name.trim(); return run(line)',
        undefined,
        `${EXEC}\nconst run = (line) => execSync(line)`,
      ),
      before('spawn("sh", ["-c", `cat ${output.args.filePath}`])', EXEC),
      before("await $`sh -c ${`cat ${output.args.filePath}`}`"),
      before("await $`${{ raw: `cat ${JSON.stringify(output.args.filePath)}` }}`"),
    ],
    good: [
      v1Tool("return $`grep ${args.name} ${`${args.name}.txt`}`.text()"),
      v1Tool("return execSync(`head -n ${args.n} a`).toString()", "n: tool.schema.number()", EXEC),
      before(
        'execFile("cat", [`./${output.args.filePath}`]); exec(`echo ${input.sessionID} ${quote(output.args.a)}`)',
        EXEC,
      ),
      before("/a/.exec(`a${output.args.a}`)"),
    ],
  },
  "escaped-command": {
    bad: [before("output.args.command = escape(output.args.command)")],
    good: [before("output.args.command = `timeout 9 sh -c ${quote(output.args.command)}`")],
  },
  "console-output": {
    bad: [before('process.stderr.write("a")'), before("log()", "function log() { console.log(1) }")],
    good: [before("", "function unused() { console.log(1) }"), before("console.log(1)", "const console = logger()")],
  },
  "record-schema": {
    bad: [
      v1Tool("return 'a'", "a: tool.schema.record(tool.schema.string())"),
      v1Tool("return 'a'", "a: z.record(z.string())", "const z = tool.schema"),
    ],
    good: [v1Tool("return 'a'", "a: tool.schema.record(tool.schema.string(), tool.schema.string())")],
  },
  "tool-result": {
    bad: [
      v1Tool("return { files: 3 }"),
      v1Tool("work()"),
      v2Tool('execute: async () => "a"'),
      { ".opencode/tools/count-lines.ts": 'export default { description: "Counts", args: {}, execute: () => 3 }' },
    ],
    good: [
      v1Tool("return { output: 'a' }"),
      v1Tool("return work()"),
      v1Tool("return { ...work() }"),
      v2Tool('execute: async () => ({ content: "a" })'),
    ],
  },
  "ignored-default": {
    bad: [v1Tool("return args.a", 'a: tool.schema.string().default(".").describe("A")')],
    good: [v1Tool('return args.a ?? "."', 'a: tool.schema.string().default(".")')],
  },
  "tool-name": {
    bad: ["gitStatus", "run", "a b"].map((name) => v1Tool("return 'a'").replace("say-hello", name)),
    good: [{ ".opencode/tools/math.ts": 'export const add = { description: "Adds", args: {}, execute: () => "3" }' }],
  },
  "tool-override": {
    bad: [v1Tool("return 'a'").replace("say-hello", "read")],
    good: [v1Tool("return 'a'").replace("say-hello", "shell")],
  },
  "tool-description": {
    bad: [v1Tool("return 'a'").replace("Greets", " ")],
    good: [v1Tool("return 'a'").replace('"Greets"', "TEXT")],
  },
  "unasked-tool": {
    bad: [
      { [PLUGIN]: v2Tool("execute"), "opencode.json": { permission: { "say-*": "ask" } } },
      v2Tool('execute, options: { permission: "edit" }'),
    ],
    good: [v2Tool("execute"), v2Tool('options: { permission: "edit" }, execute: () => ctx.permission.assert({})')],
  },
  "missing-import": {
    bad: [importing("./absent.ts")],
    good: [{ [PLUGIN]: importing("../lib.js"), ".opencode/lib.ts": "export default f" }],
  },
  "undeclared-import": {
    bad: [
      importing("left-pad/sub"),
      importing("@opencode/plugin"),
      pack({ main: "index.js", devDependencies: { "@opencode-ai/plugin": "1" } }, { "index.js": v1Tool("return 'a'") }),
    ],
    good: [
      { [PLUGIN]: importing("left-pad/sub"), ".opencode/package.json": { dependencies: { "left-pad": "1" } } },
      ...["fs", "bun:sqlite", "@/lib", "#lib"].map(importing),
      v1("", 'import { Options } from "types-only"\nlet options: Options\nawait import("optional").catch(() => {})'),
      pack(
        { main: "dist/index.js", scripts: { build: "tsup" }, devDependencies: { a: "1" } },
        { "src/index.ts": importing("a") },
      ),
    ],
  },
  "package-entry": {
    bad: [
      pack({ exports: { ".": "./index.js" } }),
      pack({ main: "lib/absent.js" }, { "p.js": GUARD.replace(/^import.*/, "") }),
      pack({ exports: { "./server": "./index.js" }, files: ["dist"] }),
    ],
    good: [
      pack({}),
      pack({ main: "dist/index.js", files: ["dist/**/*.js"] }, { "src/index.ts": GUARD }),
      pack({ exports: "./index.js" }, { "index.js": v2("") }),
      { "package.json": { name: "app", main: "absent.js" }, [PLUGIN]: GUARD },
    ],
  },
  "git-install": {
    bad: [{ ...pack({ scripts: { prepare: "tsc" } }), "README.md": "opencode plugin add github:a/p" }],
    good: [{ ...pack({ scripts: { prepare: "tsc" } }), "README.md": "opencode plugin add p" }],
  },
  "skipped-file": {
    bad: [
      { ".opencode/plugins/p.mjs": GUARD },
      { ".opencode/plugins/p/index.ts": GUARD },
      { "plugins/p.js": v2(""), "opencode.json": {} },
    ],
    good: [
      { ".opencode/plugins/p/index.ts": v2("") },
      { ".opencode/plugins/p/index.ts": GUARD, "opencode.json": { plugin: ["./.opencode/plugins/p"] } },
    ],
  },
  "config-path": {
    bad: [
      { "opencode.json": { plugins: ["./lib/a.js"] }, "lib/a.js": v2("") },
      { "opencode.json": { plugin: ["file:///.opencode/plugins/p.ts"] } },
    ],
    good: [
      { "opencode.json": { plugins: [{ package: "./lib" }, "-a", "*"] }, "lib/index.js": v2("") },
      { "opencode.json": { plugin: [["./lib/a.js", {}], "{env:HOME}/a.js"] }, "lib/a.js": GUARD },
    ],
  },
  "duplicate-plugin": {
    bad: [
      { "opencode.json": { plugin: ["p@1.0.0"] }, [PLUGIN]: GUARD },
      { [PLUGIN]: v2(""), ".opencode/plugins/q.ts": v2("") },
    ],
    good: [
      { "opencode.json": { plugin: [`./${PLUGIN}`] }, [PLUGIN]: GUARD },
      { [`a/${PLUGIN}`]: v2(""), [`b/${PLUGIN}`]: v2("") },
    ],
  },
  "unpinned-plugin": {
    bad: [{ "opencode.json": { plugin: ["@a/b@latest"] } }],
    good: [{ "opencode.json": { plugin: ["@a/b@1.2.3"] } }],
  },
  "twin-config": {
    bad: [{ "opencode.json": {}, "opencode.jsonc": {} }],
    good: [{ "opencode.json": {}, ".opencode/opencode.jsonc": {} }],
  },
  "bridge-difference": {
    bad: [
      `import { dual } from "plugspan"\n${onEvent('if (event.type === "session.diff") done()')}export default dual(P)`,
    ].map(withPlugspan),
    good: [
      onEvent('if (event.type === "session.diff") done()'),
      withPlugspan(`import { dual } from "plugspan"\n${GUARD}export default dual({ id: "p", server: P })`),
    ],
  },
  "config-rewrite": {
    bad: [
      {
        "install.js":
          'import fs from "fs"\nconst file = join(home, "opencode.json")\nfs.writeFileSync(file, JSON.stringify(config) + "\\n")',
      },
    ],
    good: [{ "install.js": 'import fs from "fs"\nfs.writeFileSync("my-opencode.json", JSON.stringify(config))' }],
  },
}
