// What each rule claims, as a plugin that lint flags and a real OpenCode then fails on.
import { expect } from "vitest"
import type { Files } from "../../src/testing.ts"
import { MARK, type TestHost, v1Plugin, v2Plugin } from "../support/hosts.ts"

export interface Proof {
  rule: string
  claim: string
  /** The first file is the one that lint flags. */
  files: Files
  shows(host: TestHost): unknown
}

const local = (name: string, source: string): Files => ({ [`.opencode/plugins/${name}.js`]: source })
/** Adds the mark `name` once OpenCode 1 has called the factory. */
const starts = (name: string) => `${MARK}export const Starts = async () => (mark("${name}"), { event() {} })\n`
const neverMarked = (name: string) => async (host: TestHost) => {
  await host.call("bash", { command: "true" })
  expect(host.marks()).toContain("control")
  expect(host.marks()).not.toContain(name)
}
const afterATurn = (sent: string, unsent: string) => async (host: TestHost) => {
  await host.turn("hi")
  await host.until(() => host.marks().includes(sent))
  expect(host.marks()).not.toContain(unsent)
}
const onCommand = (word: string, body: string) =>
  `"tool.execute.before": async (input, output) => { if (output.args.command?.includes("${word}")) { ${body} } }`
const echoes = (word: string) => async (host: TestHost) =>
  expect((await host.call("bash", { command: `echo ${word}` })).output.trim()).toBe(word)
const failsWith = (word: string, error: RegExp) => async (host: TestHost) =>
  expect((await host.call("bash", { command: `echo ${word}` })).output).toMatch(error)
const v1Tool = (name: string, execute: string, args = "") =>
  v1Plugin(
    `tool: { "${name}": tool({ description: "A tool", args: { ${args} }, execute: ${execute} }) }`,
    'import { execSync } from "node:child_process"',
  )
const answers =
  (name: string, output: RegExp, args = {}) =>
  async (host: TestHost) =>
    expect((await host.call(name, args)).output).toMatch(output)
const v2Tool = (name: string, execute: string) =>
  v2Plugin(
    `await ctx.tool.transform((tools) => tools.add({ name: "${name}", description: "A tool", input: { type: "object" }, options: { codemode: false }, execute: ${execute} }))`,
    name,
  )
const proof = (rule: string, claim: string, source: string | Files, shows: Proof["shows"]): Proof => ({
  rule,
  claim,
  files: typeof source === "string" ? local(claim.replace(/\W+/g, "-"), source) : source,
  shows,
})

export const V1_CONFIG = { plugin: ["file:///.opencode/lib/rooted.js", "./packaged", "./copy.js"] }

export const ON_V1: Proof[] = [
  proof(
    "stray-setup",
    "setup is called too",
    `${MARK}export default { id: "stray", server: async () => ({}), setup: (ctx) => mark("stray " + ctx.tool) }`,
    async (host) => {
      await host.turn("hi")
      await host.until(() => host.marks().includes("stray undefined"))
    },
  ),
  proof(
    "event-throws",
    "a throw keeps the event from later plugins",
    {
      ...local(
        "throws-1",
        v1Plugin('event({ event }) { if (event.type === "message.updated") throw new Error("boom") }'),
      ),
      ...local("throws-2", v1Plugin("event: async ({ event }) => mark(`later got ${event.type}`)")),
    },
    afterATurn("later got session.idle", "later got message.updated"),
  ),
  proof("syntax", "a file that does not parse is skipped", `${starts("syntax")})(`, neverMarked("syntax")),
  proof(
    "non-function-export",
    "a constant hides the plugin",
    `${starts("constant")}export const VERSION = "1"`,
    neverMarked("constant"),
  ),
  proof(
    "exported-helper",
    "a helper that throws hides later exports",
    `${starts("helper")}export const Add = (list) => list.concat(1)`,
    neverMarked("helper"),
  ),
  proof(
    "shadowed-export",
    "a default export hides a named one",
    `${starts("shadowed")}export default { id: "s", setup() {} }`,
    neverMarked("shadowed"),
  ),
  proof(
    "plugin-shape",
    "a local server needs an id",
    `${starts("no id")}export default { server: Starts }`,
    neverMarked("no id"),
  ),
  proof(
    "missing-import",
    "a missing file fails the import",
    `import "./absent.js"\n${starts("missing")}`,
    neverMarked("missing"),
  ),
  proof(
    "undeclared-import",
    "OpenCode 2's package is not supplied",
    `import "@opencode/plugin"\n${starts("undeclared")}`,
    neverMarked("undeclared"),
  ),
  proof("skipped-file", "mjs is not loaded", { ".opencode/plugins/module.mjs": starts("mjs") }, neverMarked("mjs")),
  proof(
    "skipped-file",
    "a subfolder is not loaded",
    { ".opencode/plugins/sub/index.ts": starts("subfolder") },
    neverMarked("subfolder"),
  ),
  proof(
    "config-path",
    "file:///.opencode is not loaded",
    { "opencode.json": V1_CONFIG, ".opencode/lib/rooted.js": starts("rooted") },
    neverMarked("rooted"),
  ),
  proof(
    "package-entry",
    'exports["."] is not read',
    {
      "packaged/package.json": { name: "packaged", exports: { ".": "./plugin.js" } },
      "packaged/plugin.js": starts("exports"),
    },
    neverMarked("exports"),
  ),
  proof(
    "duplicate-plugin",
    "a listed copy runs too",
    { "opencode.json": V1_CONFIG, "copy.js": starts("twice"), ...local("copy", starts("twice")) },
    (host) => expect(host.marks().filter((mark) => mark === "twice")).toHaveLength(2),
  ),
  proof(
    "twin-config",
    "jsonc wins",
    { ".opencode/opencode.json": { username: "json" }, ".opencode/opencode.jsonc": { username: "jsonc" } },
    async (host) => expect(await host.api("GET", "/config")).toMatchObject({ username: "jsonc" }),
  ),
  proof(
    "startup-hang",
    "the client does not answer a factory",
    `${MARK}export const P = async ({ client }) => {
      await client.app.log({ body: { service: "p", level: "info", message: "answered" } })
      mark(await client.session.list({ signal: AbortSignal.timeout(2000) }).then(({ data }) => data ?? "gave up", () => "gave up"))
      return {} }`,
    (host) => expect(host.marks()).toContain("gave up"),
  ),
  proof(
    "unknown-hook",
    "a misspelt hook is not called",
    v1Plugin('"tool.execute.befor": () => mark("misspelt")'),
    neverMarked("misspelt"),
  ),
  proof(
    "event-as-hook",
    "an event key is not called",
    v1Plugin('"session.created": () => mark("key")'),
    neverMarked("key"),
  ),
  proof(
    "dead-event",
    "permission.updated is not sent",
    v1Plugin('event: ({ event }) => { if (event.type === "permission.updated") mark("updated") }'),
    async (host) => {
      await host.call("bash", { command: "date" })
      expect(host.events.map(({ type }) => type)).toContain("permission.asked")
      expect(host.marks()).not.toContain("updated")
    },
  ),
  proof(
    "permission-ask",
    "permission.ask is not called",
    v1Plugin('"permission.ask": async (_, output) => { output.status = "deny" }'),
    async (host) => {
      const asked = host.permissions.length
      expect((await host.call("bash", { command: "date" })).status).toBe("completed")
      expect(host.permissions).toHaveLength(asked + 1)
    },
  ),
  proof(
    "replaced-output",
    "new args are lost",
    v1Plugin(onCommand("replaced", 'output.args = { command: "echo new" }')),
    echoes("replaced"),
  ),
  proof(
    "replaced-output",
    "new arrays are lost",
    v1Plugin(`"experimental.chat.system.transform": async (_, output) => { output.system = ["NEW-ARRAY"] },
      "experimental.chat.messages.transform": async (_, output) => { output.messages = output.messages.slice(9) },
      "chat.message": async (_, output) => { output.parts = [{ ...output.parts[0], text: "NEW-ARRAY" }] }`),
    async (host) => expect(JSON.stringify((await host.turn("kept")).request.body)).toMatch(/^(?!.*NEW-ARRAY).*"kept"/),
  ),
  proof(
    "returned-value",
    "a returned value blocks nothing",
    v1Plugin(onCommand("returned", "return { block: true }")),
    echoes("returned"),
  ),
  proof(
    "unknown-field",
    "editing input.args throws",
    v1Plugin(
      '"tool.execute.before": async (input, { ...o }) => { if (o.args.command === "echo field") input.args.command = "" }',
    ),
    failsWith("field", /undefined is not an object/),
  ),
  proof(
    "wrong-tool-name",
    "there is no shell tool",
    v1Plugin('"tool.execute.before": async (input) => { if (input.tool === "shell") throw new Error("no") }'),
    echoes("named"),
  ),
  proof(
    "undefined-name",
    "there is no Bus",
    v1Plugin(onCommand("bus", "Bus.publish()")),
    failsWith("bus", /Bus is not defined/),
  ),
  proof(
    "client-method",
    "there is no message.list",
    v1Plugin(onCommand("method", "await ctx.client.message.list()")),
    failsWith("method", /undefined is not an object/),
  ),
  proof(
    "client-body",
    "a log needs a body",
    v1Tool(
      "flat-log",
      'async () => "status " + (await ctx.client.app.log({ service: "p", level: "info", message: "m" })).response.status',
    ),
    answers("flat-log", /status 400/),
  ),
  proof(
    "shell-api",
    "there is no exitCode()",
    v1Plugin(onCommand("exit-code", "await ctx.$`true`.exitCode()")),
    failsWith("exit-code", /exitCode is not a function/),
  ),
  proof(
    "shell-api",
    "text() is a promise",
    v1Plugin(onCommand("trimmed", "await ctx.$`true`.text().trim()")),
    failsWith("trimmed", /trim is not a function/),
  ),
  proof(
    "escaped-command",
    "an escaped command is one word",
    v1Plugin(
      onCommand("escaped", "output.args.command = quote(output.args.command)"),
      "const quote = (text) => `'${text}'`",
    ),
    failsWith("escaped", /not found/),
  ),
  proof(
    "shell-injection",
    "pasted text is run",
    v1Tool("paste-text", "async (args) => execSync(`echo ${args.text}`).toString()", "text: tool.schema.string()"),
    answers("paste-text", /^42/, { text: "$((6 * 7))" }),
  ),
  proof(
    "console-output",
    "output goes to the terminal",
    v1Plugin(onCommand("printed", 'process.stderr.write("OVER-THE-TUI\\n")')),
    async (host) => {
      await host.call("bash", { command: "echo printed" })
      await host.until(() => host.logs.some(({ message }) => message === "OVER-THE-TUI"))
    },
  ),
  proof(
    "missing-context",
    "a tool has no client",
    v1Tool("no-client", "async (_, context) => context.client.app"),
    answers("no-client", /undefined is not an object/),
  ),
  proof(
    "tool-result",
    "an object is not a result",
    v1Tool("any-object", 'async () => ({ files: "RESULT" })'),
    answers("any-object", /^(?!.*RESULT)/s),
  ),
  proof(
    "ignored-default",
    "defaults are not applied",
    v1Tool("with-default", "async (args) => `got ${args.a}`", 'a: tool.schema.string().default("x")'),
    answers("with-default", /got undefined/),
  ),
  proof(
    "tool-override",
    "a built-in is replaced",
    v1Tool("glob", 'async () => "overridden"'),
    answers("glob", /overridden/),
  ),
]

const failsEveryTurn = async (host: TestHost) => expect((await host.turn("hi")).error).toMatch(/answered 500/)

/** These take OpenCode 1 down, so each has a start to itself. */
export const FATAL_ON_V1: Proof[] = [
  proof(
    "record-schema",
    "one argument fails every prompt",
    v1Tool("one-record", "async () => ''", "a: tool.schema.record(tool.schema.string())"),
    failsEveryTurn,
  ),
  proof(
    "exported-helper",
    "a helper that returns null is fatal",
    `${starts("null")}export const find = () => null`,
    failsEveryTurn,
  ),
  proof(
    "no-hooks-returned",
    "a factory that returns nothing is fatal",
    "export const P = async ({ client }) => {}",
    failsEveryTurn,
  ),
]

export const CONTROL = local(
  "control",
  `${MARK}export default { id: "control", server: async () => (mark("control"), {}), setup: () => mark("control") }`,
)

const listens = (id: string, body: string) =>
  v2Plugin(`void (async () => { for await (const event of ctx.event.subscribe()) { ${body} } })()`, id)
const guards = (id: string, test: string) =>
  v2Plugin(`await ctx.tool.hook("execute.before", (event) => { if (${test}) throw new Error("blocked") })`, id)
export const V2_CONFIG = { plugins: ["./lib/single.js"], permission: { "never-asks": "ask" } }

export const ON_V2: Proof[] = [
  proof(
    "plugin-shape",
    "a definition needs an id",
    `${MARK}export default { setup: () => mark("no id") }`,
    neverMarked("no id"),
  ),
  proof(
    "config-path",
    "a listed file is skipped",
    { "opencode.json": V2_CONFIG, "lib/single.js": v2Plugin('mark("single")', "single") },
    neverMarked("single"),
  ),
  proof(
    "skipped-file",
    "a folder beside the config is not scanned",
    { "plugins/beside.js": v2Plugin('mark("beside")', "beside") },
    neverMarked("beside"),
  ),
  proof(
    "duplicate-plugin",
    "a second id is skipped",
    { ...local("same-2", v2Plugin('mark("second")', "same")), ...local("same-1", v2Plugin("", "same")) },
    neverMarked("second"),
  ),
  proof(
    "startup-hang",
    "setup holds up later plugins",
    {
      ...local(
        "waits-1",
        v2Plugin(
          'try { for await (const _ of ctx.event.subscribe({ signal: AbortSignal.timeout(1500) })); } finally { mark("released") }',
          "waits",
        ),
      ),
      ...local("waits-2", v2Plugin('mark("later")', "later")),
    },
    (host) =>
      expect(host.marks().filter((mark) => mark === "released" || mark === "later")).toEqual(["released", "later"]),
  ),
  proof(
    "unknown-hook",
    "a promised hook is not called",
    v2Plugin('await ctx.session.hook("experimental.model.resolve", () => mark("promised"))', "promised"),
    neverMarked("promised"),
  ),
  proof("wrong-tool-name", "there is no bash tool", guards("bash", 'event.tool === "bash"'), echoes("named")),
  proof(
    "wrong-argument-name",
    "there is no filePath",
    {
      ...local("file-path", guards("path", 'event.tool === "read" && event.input.filePath?.endsWith(".txt")')),
      "a.txt": "let through",
    },
    answers("read", /let through/, { path: "a.txt" }),
  ),
  proof("unknown-field", "there are no args", guards("args", "event.args?.command"), echoes("field")),
  proof(
    "returned-value",
    "false blocks nothing",
    v2Plugin('await ctx.tool.hook("execute.before", () => false)', "false"),
    echoes("returned"),
  ),
  proof(
    "dead-event",
    "session.idle is not sent",
    listens("idle", 'if (event.type === "session.idle") mark("idle"); if (/succeeded/.test(event.type)) mark("ended")'),
    afterATurn("ended", "idle"),
  ),
  proof(
    "event-location",
    "the end of a turn has no location",
    listens(
      "location",
      'if (event.type === "session.execution.succeeded") mark(event.location ? "located" : "unlocated")',
    ),
    afterATurn("unlocated", "located"),
  ),
  proof(
    "tool-result",
    "a string is not a result",
    v2Tool("any-string", 'async () => "RESULT"'),
    answers("any-string", /^(?!.*RESULT$)/s),
  ),
  proof("tool-name", "execute is reserved", v2Tool("execute", 'async () => ({ content: "" })'), async (host) =>
    expect((await host.turn("hi")).tools.execute?.description).not.toBe("A tool"),
  ),
  proof(
    "unasked-tool",
    "an ask rule is passed over",
    v2Tool("never-asks", 'async () => ({ content: "ran" })'),
    async (host) => {
      expect((await host.call("never-asks")).output).toBe("ran")
      expect(host.permissions).toEqual([])
    },
  ),
]
