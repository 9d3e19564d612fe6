// What plugins do and see. Each scenario runs on a standalone host and on the real OpenCode, and must come out the same.
import { fileURLToPath } from "node:url"
import { v1Plugin, v2Plugin } from "../support/hosts.ts"

const MCP_SERVER = fileURLToPath(new URL("../support/mcp-server.mjs", import.meta.url))

export const FILES = {
  "a.txt": "hello\nworld\n",
  "empty.txt": "",
  "src/b.ts": "// unique line\n",
  ".env": "KEY=1\n",
  "~/outside.txt": "out",
}

export const CONFIG = {
  permission: { bash: { "*": "allow", "echo ask*": "ask", "echo deny*": "deny" } },
  mcp: { local: { type: "local", command: [process.execPath, MCP_SERVER] } },
  command: { greet: { template: "Greet $1 in $2" } },
  agent: { reviewer: { prompt: "REVIEWER-PROMPT", mode: "primary", permission: { edit: "deny" } } },
}

const V1 = v1Plugin(`
  tool: {
    double: tool({ description: "Doubles", args: { n: tool.schema.number() }, execute: async ({ n }) => "is " + n * 2 }),
    quote: tool({ description: "Quotes", args: {}, execute: async (_, c) => (await ctx.$\`echo \${"a  b"}\`.text()).trim() + c.agent }),
    delegate: tool({ description: "Delegates", args: {}, async execute(_, c) {
      const child = await ctx.client.session.create({ body: { parentID: c.sessionID, title: "child" } })
      const answer = await ctx.client.session.prompt({ path: { id: child.data.id }, body: { parts: [{ type: "text", text: "CHILD" }] } })
      const own = await ctx.client.session.messages({ path: { id: c.sessionID } })
      return own.data[0].info.role + " " + answer.data.parts.find((part) => part.type === "text").text
    } }),
  },
  async "tool.execute.before"(input, output) {
    mark(["before", input.tool, output.args])
    if (output.args.filePath?.endsWith("blocked")) throw new Error("not that file")
    if (output.args.command === "echo first") output.args.command = "echo second"
    if (output.args.command === "echo kept") output.args = { command: "echo replaced" }
  },
  async "tool.execute.after"(input, output) {
    mark(["after", input.tool, output.title, output.metadata?.exit, output.metadata?.truncated])
    if (output.output) output.output = output.output.replace("world", "earth")
  },
  async "shell.env"(_, output) { output.env.FROM_HOOK = "hooked" },
  async "chat.message"(_, output) { output.parts[0].text += " USER-EXTRA" },
  async "chat.params"(input, output) { output.temperature = 0.25 },
  async "chat.headers"(input, output) { output.headers["x-agent"] = input.agent },
  async "tool.definition"(input, output) { if (input.toolID === "bash") output.description += " TOOL-EXTRA" },
  async "experimental.chat.system.transform"(_, output) { output.system.push("SYSTEM-EXTRA") },
  async "experimental.session.compacting"(_, output) { output.context.push("COMPACTION-EXTRA") },
  async event({ event }) {
    if (event.type === "file.edited") await ctx.client.tui.showToast({ body: { message: event.properties.file, variant: "info" } })
  },
`)

const V2 = v2Plugin(`
  const direct = (name, execute, input = { type: "object" }) => ({ name, description: name, input, options: { codemode: false }, execute })
  await ctx.tool.transform((tools) => {
    tools.add(direct("double", async ({ n }) => ({ content: "is " + n * 2 }), { type: "object", properties: { n: { type: "number" } } }))
    tools.add(direct("quote", async (_, c) => (await ctx.storage.set("k", "a  b"), { content: (await ctx.storage.get("k")) + c.agent })))
    tools.add(direct("delegate", async (_, c) => {
      const { id: sessionID } = await ctx.session.create({ parentID: c.sessionID, title: "child" })
      await ctx.session.prompt({ sessionID, text: "CHILD" })
      await ctx.session.wait({ sessionID })
      const answer = (await ctx.session.context({ sessionID })).findLast((message) => message.type === "assistant")
      return { content: (await ctx.session.context({ sessionID: c.sessionID }))[0].type + " " + answer.content[0].text }
    }))
  })
  await ctx.tool.hook("execute.before", (e) => {
    mark(["before", e.tool, e.input])
    if (e.input.path?.endsWith("blocked")) throw new Error("not that file")
    if (e.input.command === "echo first") e.input = { command: "echo second" }
  })
  await ctx.tool.hook("execute.after", (e) => {
    mark(["after", e.tool, e.status, e.result?.metadata?.exit])
    if (e.result) e.result = { ...e.result, content: e.result.content.map((item) => ({ ...item, text: item.text.replace("world", "earth") })) }
  })
  await ctx.shell.hook("create.before", (e) => { e.env.FROM_HOOK = "hooked" })
  await ctx.session.hook("prompt", (e) => { e.prompt.text += " USER-EXTRA" })
  await ctx.session.hook("model.request", (e) => { e.headers["x-agent"] = e.agent })
  await ctx.session.hook("compaction", (e) => { e.messages.push({ role: "user", content: [{ type: "text", text: "COMPACTION-EXTRA" }] }) })
  await ctx.session.hook("context", (e) => {
    e.system.push({ type: "text", text: "SYSTEM-EXTRA" })
    e.options.temperature = 0.25
    e.tools.shell.description += " TOOL-EXTRA"
  })
`)

export const PLUGINS = { v1: V1, v2: V2 }

const step = (tool, args = {}) => ({ tool, args })
const shell = (command) => step("shell", { command })
const edit = (oldString, newString, more = {}) => step("edit", { path: "new/w.txt", oldString, newString, ...more })

/** `outputs` are what the calls give on every host, by position. */
export const SCENARIOS = {
  "reading files": {
    play: (host) =>
      host.turn("read", [
        ...["a.txt", "empty.txt", "src", "absent", "blocked", "../outside.txt"].map((path) => step("read", { path })),
        ...[{ offset: 2 }, { limit: 1 }, { offset: 9 }].map((range) => step("read", { path: "a.txt", ...range })),
      ]),
    outputs: { 0: "2: earth", 3: "File not found", 4: "not that file" },
  },
  "writing and editing": {
    play: (host) =>
      host.turn("write", [
        step("write", { path: "new/w.txt", content: "a\n" }),
        step("write", { path: "new/w.txt", content: "a\nb\nb\n" }),
        edit("a", "c"),
        edit("b", "d"),
        edit("zz", "d"),
        edit("b", "b"),
        edit("b", "d", { replaceAll: true }),
        shell("cat new/w.txt"),
      ]),
    outputs: { 7: "c\nd\nd\n" },
  },
  searching: {
    play: (host) =>
      host.turn("search", [
        step("glob", { pattern: "b.ts" }),
        step("glob", { pattern: "*.none" }),
        step("grep", { pattern: "uniq.e l", path: "src" }),
        step("grep", { pattern: "hello", include: "*.md" }),
      ]),
    outputs: { 0: "src/b.ts", 2: "Line 1: // unique line" },
  },
  "the shell": {
    play: (host) =>
      host.turn("run", ["echo first", "echo kept", "echo $FROM_HOOK", "echo a; echo b >&2; exit 3", "true"].map(shell)),
    outputs: { 0: "second", 2: "hooked" },
  },
  permissions: {
    play: (host) =>
      host.turn("ask", [
        shell("echo ask 1 && echo fine"),
        step("read", { path: ".env" }),
        shell("echo ask rejected"),
        shell("echo never"),
      ]),
    outputs: { 0: "ask 1\nfine", 1: "KEY=1" },
  },
  "a plugin's tools": {
    play: (host) =>
      host.turn("tools", [step("double", { n: 4 }), step("quote"), step("delegate")], {
        scripts: { CHILD: ["child's answer"] },
      }),
    outputs: { 0: "is 8", 1: "a  bbuild", 2: "user child's answer" },
  },
  "a subagent": {
    play: (host) =>
      host.turn("task", [step("subagent", { agent: "general", description: "d", prompt: "HELP" }), "thanks"], {
        scripts: { HELP: ["helped"] },
      }),
    outputs: { 0: "helped" },
  },
  "an MCP tool": {
    play: (host) =>
      host.turn("echo", [
        host.as === "v1"
          ? step("local_echo", { text: "hi" })
          : step("execute", { code: 'return tools.local.echo({ text: "hi" })' }),
      ]),
    outputs: { 0: "echoed hi" },
  },
  "another agent": { play: (host) => host.turn("review", ["fine"], { agent: "reviewer" }) },
  "a command": {
    play: (host) => host.command("greet", "Ada old French", [shell("echo salut")]),
    outputs: { 0: "salut" },
  },
  "a full context": {
    play: (host) => host.turn("fill", [{ ...shell("echo full"), tokens: 99_000 }, "after"]),
    outputs: { 0: "full" },
  },
  "a compaction on request": { play: async (host) => host.compact((await host.turn("first", ["answer"])).session) },
  "a second turn": {
    play: async (host) => host.turn("second", ["two"], { session: (await host.turn("first", ["one"])).session }),
  },
  "a session without a title": {
    play: (host) => host.turn("name me", [shell("echo named"), shell("true")], { title: false }),
  },
  "a model error": { play: (host) => host.turn("fail", [{ error: "out of quota" }]) },
}
