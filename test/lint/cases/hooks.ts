import { before, beforeV2, PLUGIN, v1, v2 } from "../project.ts"
import { GUARD, onEvent, listener, factory, pack, type Cases } from "./builders.ts"

export const HOOKS: Cases = {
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
}
