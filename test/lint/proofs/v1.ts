import { execFileSync } from "node:child_process"
import path from "node:path"
import { expect } from "vitest"
import { MARK, v1Plugin } from "../../support/hosts.ts"
import {
  type Proof,
  local,
  starts,
  neverMarked,
  afterATurn,
  onCommand,
  echoes,
  failsWith,
  v1Tool,
  answers,
  proof,
} from "./builders.ts"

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
    "config-rewrite",
    "what an installer writes beside a jsonc has no effect",
    {
      "installed/install.mjs":
        'import fs from "node:fs"\nfs.writeFileSync("opencode.json", JSON.stringify({ default_agent: "plan" }))',
      "installed/opencode.jsonc": '{ "default_agent": "build" } // a comment',
    },
    async (host) => {
      const cwd = path.join(host.directory, "installed")
      execFileSync(process.execPath, ["install.mjs"], { cwd })
      expect(host.read("installed/opencode.json")).toContain("plan")
      expect(await host.api("GET", `/config?directory=${encodeURIComponent(cwd)}`)).toMatchObject({
        default_agent: "build",
      })
    },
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
  proof(
    "tool-description",
    "the model gets only a name",
    v1Plugin('tool: { "says-nothing": tool({ description: "", args: {}, execute: async () => "" }) }'),
    async (host) => expect((await host.turn("hi")).tools["says-nothing"]).toMatchObject({ description: "" }),
  ),
]
