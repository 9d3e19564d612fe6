import { fileURLToPath } from "node:url"
import { describe, expect, test } from "vitest"
import { v2Plugin } from "../support/hosts.ts"
import { lacks } from "../support/programs.ts"
import { logged, onBoth, run } from "./compare.ts"
import { SCRIPTS } from "./shell-scripts.ts"

const HOOKS = v2Plugin(`
  await ctx.tool.hook("execute.before", (e) => {
    const text = JSON.stringify(e.input)
    if (e.tool === "run") return
    if (text.includes("watch")) mark(["before", e.tool, e.input.path ?? e.input.agent ?? e.input.command ?? e.input.text, e.agent, e.sessionID.slice(0, 4), e.messageID.slice(0, 4), e.id.slice(0, 4)])
    if (text.includes("forbidden")) throw new Error("not-allowed")
    if (e.input.command === "echo first" && Object.keys(e.input).length === 1) e.input = { command: "echo second" }
    if (e.input.path === "alias.txt") e.input.path = "a.txt"
    if (e.input.pattern === "rename") e.tool = "grep"
    if (e.input.pattern === "redirect") Object.assign(e, { tool: "greet", input: { who: "zebra" } })
  })
  await ctx.tool.hook("execute.after", async (e) => {
    if (e.tool === "run") return
    if (JSON.stringify(e.input).includes("watch")) mark(["after", e.tool, e.status, e.error?._tag ?? e.result.content[0].type, e.result?.metadata?.exit])
    if (JSON.stringify(e.input).includes("shape")) mark([e.tool, e.result.output])
    if (e.status === "completed") e.result = { ...e.result, content: e.result.content.map((item) => ({ ...item, text: item.text.replace("zebra", "okapi") })) }
    else if (e.error.message.includes("hunter2")) e.error = new e.error.constructor({ message: "cleaned" })
  })
  await ctx.shell.hook("create.before", (e) => {
    e.env.ADDED = e.cwd + " " + e.env.INHERITED
    delete e.env.REMOVED
    if (e.command === "echo before") e.command = "echo after"
    if (e.command === "pwd") e.cwd += "/sub"
    if (e.command === "sleep 600") e.timeout = 50
  })
  await ctx.permission.hook("evaluate", (e) => {
    const text = e.resources.join()
    if (text.includes("judge")) mark([e.action, e.resources, e.effect, e.agent, e.source.type])
    if (globalThis.listing) mark([e.action, e.resources])
    if (globalThis.listing && e.action === "shell") e.effect = "deny"
    if (text.includes("refuse")) Object.assign(e, { effect: "deny", message: "refused-by-hook" })
    if (text.includes("confirm")) e.effect = "ask"
    if (text.includes("trusted")) e.effect = "allow"
  })`)

const TOOLS = v2Plugin(
  `const direct = { codemode: false }
  const add = (tools, name, execute, more) => tools.add({ name, description: "About " + name, input: { type: "object", properties: {} }, options: direct, execute, ...more })
  let greeting = "hello"
  await ctx.tool.transform((tools) => {
    const said = greeting
    if (said === "hi") add(tools, "late", async ({ name }) => ({ content: "late for " + name }), { input: { type: "object", properties: { name: { type: "string" } } } })
    add(tools, "greet", async ({ who }) => ({ content: said + " " + who }), { input: { type: "object", properties: { who: { type: "string" }, loud: { type: "boolean" } }, required: ["who"] } })
    add(tools, "typed", async (input) => ({ content: JSON.stringify(input) }), { input: { type: "object", additionalProperties: false, $defs: { n: { type: "integer", minimum: 1 } }, properties: {
      count: { $ref: "#/$defs/n" }, flag: { type: ["boolean", "null"] }, mail: { type: "string", format: "email" }, kind: { enum: ["a", "b"] }, tags: { type: "array", items: { type: "string" } },
      rows: { type: "array", items: { type: "object", properties: { id: { type: "number" } }, required: ["id"] } } } } })
    add(tools, "regreet", async () => { greeting = "hi"; await ctx.tool.reload(); return { content: "ok" } })
    add(tools, "sum", async ({ n }) => ({ output: { total: n + 1 } }), { output: { type: "object" }, options: { ...direct, namespace: "math" },
      input: { "~standard": { version: 1, vendor: "own", validate: (v) => ({ value: { n: v.n ?? 41 } }), jsonSchema: { input: () => ({ type: "object", properties: { n: { type: "number" } } }) } } } })
    add(tools, "where", async (_, c) => (await c.progress({ step: 1 }), { content: [c.agent, c.sessionID.slice(0, 4), c.messageID.slice(0, 4), c.signal.aborted].join() }))
    add(tools, "fail", async () => { throw new Error("the password is hunter2") })
    add(tools, "secret", async () => ({ content: "" }), { options: { ...direct, permission: "never" } })
    add(tools, "deploy", async ({ to }, c) => {
      await ctx.permission.assert({ sessionID: c.sessionID, agent: c.agent, action: "deploy", resources: [to], source: { type: "tool", messageID: c.messageID, id: c.id } })
      return { content: "deployed" } }, { input: { type: "object", properties: { to: { type: "string" } } } })
    add(tools, "skill", async ({ id }) => ({ content: "own " + id }), { input: { type: "object", properties: { id: { type: "string" } } } })
    tools.remove("webfetch")
    tools.update("glob", (tool) => { tool.description = "Finds files" })
    tools.update("grep", (tool) => {
      const original = tool.execute
      tool.execute = async (input, c) => {
        const result = await original({ ...input, pattern: input.pattern.replace("horse", "zebra") }, c)
        return { ...result, content: "found: " + JSON.stringify(result.content).includes("a.txt") }
      }
    })
  })
  const once = await ctx.tool.hook("execute.before", async (e) => { if (e.input.command === "echo once") { mark("once"); await once.dispose() } })
  await ctx.tool.hook("execute.before", (e) => { if (JSON.stringify(e.input).includes("watch-order")) mark("second plugin") })`,
  "tools",
)

const server = fileURLToPath(new URL("../support/mcp-server.mjs", import.meta.url))
const MCP = v2Plugin(
  `await ctx.mcp.transform((mcp) => mcp.set("srv", { type: "local", command: ${JSON.stringify([process.execPath, server])}, codemode: false }))`,
  "mcp",
)

const { same, v1 } = onBoth({
  files: {
    ".opencode/plugins/a-hooks.ts": HOOKS,
    ".opencode/plugins/b-tools.ts": TOOLS,
    ".opencode/plugins/mcp.ts": MCP,
    "a.txt": "a zebra\n",
    "watch.txt": "old\n",
    "forbidden-watch.txt": "the-secret",
    "refuse.txt": "the-secret",
    "sub/judge.txt": "",
  },
  env: { INHERITED: "inherited", REMOVED: "still-there" },
  config: { permission: { deploy: "ask", never: "deny", bash: { "echo ask*": "ask", "echo no*": "deny" } } },
  // Where a hook allows, the request must be settled without the user.
  permissions: (request) =>
    JSON.stringify(request).includes("trusted")
      ? new Promise(() => {})
      : JSON.stringify(request).includes("decline")
        ? "reject"
        : "once",
})

describe("tool hooks", () => {
  test("`tool.execute.before` and `tool.execute.after` see OpenCode 2's names and shapes, in plugin order", async () => {
    const seen = await same(async (host, marks) => {
      await host.turn("go", [
        { tool: "read", args: { path: "watch.txt" } },
        { tool: "shell", args: { command: "echo watch-order; exit 3", description: "d" } },
        { tool: "subagent", args: { agent: "general", prompt: "watch", description: "d" } },
      ])
      return marks()
    })
    expect(seen.slice(0, 5)).toEqual([
      ["before", "read", "watch.txt", "build", "ses_", "msg_", "call"],
      ["after", "read", "completed", "text", null],
      ["before", "shell", "echo watch-order; exit 3", "build", "ses_", "msg_", "call"],
      "second plugin",
      ["after", "shell", "completed", "text", 3],
    ])
    expect(seen[5].slice(0, 3)).toEqual(["before", "subagent", "general"])
  })

  test("replacing or editing the input takes effect, and so does replacing the result", async () => {
    const seen = await same(async (host) => [
      (await host.call("shell", { command: "echo first", description: "d" })).output.split("\n")[0],
      /okapi/.test((await host.call("read", { path: "alias.txt" })).output),
    ])
    expect(seen).toEqual(["second", true])
  })

  test("a throw stops the call, and skips the after hook", async () => {
    const seen = await same(async (host, marks) => {
      const { status, output } = await host.call("read", { path: "forbidden-watch.txt" })
      return [status, /not-allowed/.test(output), marks().map(([hook]) => hook)]
    })
    expect(seen).toEqual(["error", true, ["before"]])
  })

  test("a failed call reaches the after hook, which can change the error for good", async () => {
    const seen = await same(async (host, marks) => {
      const turn = await host.turn("go", [{ tool: "read", args: { path: "watch-absent.txt" } }, { tool: "fail" }])
      const later = await host.turn("more", [], { session: turn.session })
      return [
        marks()[1],
        ...[turn, later].map(({ request }) => JSON.stringify(request.body.messages).match(/hunter2|cleaned/g)),
      ]
    })
    expect(seen).toEqual([["after", "read", "error", "Tool.Error", null], ["cleaned"], ["cleaned"]])
  })

  test("a disposed hook no longer runs", async () => {
    const once = { tool: "shell", args: { command: "echo once", description: "d" } }
    expect(await same(async (host, marks) => (await host.turn("go", [once, once]), marks()))).toEqual(["once"])
  })

  test("`mcp.transform` adds a server, whose tools pass the hooks, and `mcp.list` names it", async () => {
    const seen = await same(async (host, marks) => {
      await host.until(
        async () => (await run(host, "return (await ctx.mcp.list()).data"))[0]?.status.status === "connected",
      )
      return [(await host.call("srv_echo", { text: "watch zebra" })).output, marks().map((mark) => mark.slice(0, 3))]
    })
    expect(seen).toEqual([
      "echoed watch okapi",
      [
        ["before", "srv_echo", "watch zebra"],
        ["after", "srv_echo", "completed"],
      ],
    ])
  })

  test.skipIf(lacks("rg"))("`tool.execute.after` sees the `output` of built-in tools", async () => {
    const file = { path: "shape/a.txt" }
    const KEYS = [
      "type",
      "name",
      "content",
      "offset",
      "next",
      "truncated",
      "entries",
      "entry",
      "path",
      "line",
      "text",
      "exit",
      "output",
      "status",
      "resource",
      "existed",
      "files",
      "file",
      "additions",
    ]
    const seen = await same(async (host, marks) => {
      await host.turn("go", [
        { tool: "write", args: { ...file, content: "one\ntwo\nthree" } },
        { tool: "edit", args: { ...file, oldString: "two", newString: "2" } },
        { tool: "read", args: file },
        { tool: "read", args: { ...file, offset: 2, limit: 1 } },
        { tool: "read", args: { path: "shape" } },
        { tool: "glob", args: { pattern: "shape/*" } },
        { tool: "shell", args: { command: "echo shape; exit 2", description: "d" } },
      ])
      return JSON.parse(JSON.stringify(marks(), KEYS))
    })
    expect(seen[2]).toEqual(["read", { type: "file", name: "a.txt", content: "one\n2\nthree" }])
    expect(seen).toHaveLength(7)
  })

  test("a call that a hook turns into one of a plugin's tool gets that tool's answer", async () => {
    expect(await same(async (host) => (await host.call("glob", { pattern: "redirect" })).output)).toBe("hello okapi")
  })

  test("a call that a hook turns into a built-in tool's is stopped and reported", async () => {
    expect(await v1.call("glob", { pattern: "rename" })).toMatchObject({ status: "error" })
    expect(await logged(v1, "cannot turn a call")).toContain("a-hooks.ts")
  })
})

describe("tools", () => {
  test("`tool.transform` adds, describes and removes tools, and `tool.list` shows the outcome", async () => {
    const seen = await same(async (host) => {
      const { tools } = await host.turn()
      const listed = await run(host, "return (await ctx.tool.list()).map((tool) => tool.id)")
      const among = (names: string[]) =>
        ["greet", "math_sum", "webfetch", "secret", "read"].filter((name) => names.includes(name))
      return [
        tools.greet.parameters.required,
        Object.keys(tools.greet.parameters.properties),
        tools.glob.description,
        among(Object.keys(tools)),
        among(listed),
      ]
    })
    expect(seen).toEqual([
      ["who"],
      ["who", "loud"],
      "Finds files",
      ["greet", "math_sum", "read"],
      ["greet", "math_sum", "secret", "read"],
    ])
  })

  test.skipIf(lacks("rg"))(
    "a tool gets checked input and its context, and may replace or wrap a built-in one",
    async () => {
      const seen = await same(async (host) => {
        const calls = [
          { tool: "math_sum" },
          { tool: "where" },
          { tool: "skill", args: { id: "x" }, raw: true },
          { tool: "grep", args: { pattern: "a horse", include: "*.txt" } },
        ]
        const turn = await host.turn("go", [...calls, { tool: "greet", args: {} }])
        return turn.calls.map(({ status, output }) =>
          status === "error" ? /Invalid arguments for tool \\?"greet[^]*who/.test(output) : output,
        )
      })
      expect(seen).toEqual(['{"total":42}', "build,ses_,msg_,false", "own x", "found: true", true])
    },
  )

  test("a model's slips in a tool's input are mended, and what stays wrong is named", async () => {
    const inputs = [
      { count: "2", flag: "false", mail: "no address", tags: "one", rows: '[{"id":"1.5"}]', extra: 1 },
      { mail: null, tags: {}, flag: null },
      { count: 0, kind: "c", rows: [{ id: 1 }, {}] },
    ]
    const seen = await same(async (host) => {
      const { calls } = await host.turn(
        "go",
        inputs.map((args) => ({ tool: "typed", args })),
      )
      return calls.map(({ status, output }) =>
        status === "error" ? output.match(/- \S+: [\w ]+/g) : JSON.parse(output),
      )
    })
    expect(seen).toEqual([
      { count: 2, flag: false, mail: "no address", tags: ["one"], rows: [{ id: 1.5 }] },
      { flag: null },
      ["- count: Expected a value greater than or equal to 1", "- kind: Expected ", "- rows[1].id: Missing key"],
    ])
  })

  test("`tool.reload` replays the transforms", async () => {
    const greet = { tool: "greet", args: { who: "you" } }
    const seen = await same(async (host) =>
      (await host.turn("go", [greet, { tool: "regreet" }, greet])).calls.map(({ output }) => output),
    )
    expect(seen).toEqual(["hello you", "ok", "hi you"])
  })

  test("a tool that a reload adds is offered and called by its own name", async () => {
    const seen = await same(async (host) => {
      const { tools, request } = await host.turn("go", [{ tool: "regreet" }, { tool: "late", args: { name: "late" } }])
      return [
        tools.late.description,
        request.body.messages.at(-1)?.content,
        JSON.stringify(request.body).includes("spare"),
      ]
    })
    expect(seen).toEqual(["About late", "late for late", false])
  })

  test("a tool that replaces a built-in one also takes OpenCode 1's argument names", async () => {
    const { calls } = await v1.turn("go", [{ tool: "skill", args: { name: "x" }, raw: true }])
    expect(calls[0].output).toBe("own x")
  })
})

test("`shell.create.before` sets the environment, command, folder and time limit", async () => {
  const commands = ['echo "$ADDED|$REMOVED"', "echo before", "pwd", "sleep 600"]
  const seen = await same(async (host) => {
    const { calls } = await host.turn(
      "go",
      commands.map((command) => ({ tool: "shell", args: { command, description: "d" } })),
    )
    return [...calls.slice(0, 3).map(({ output }) => output.split("\n")[0]), /\b50 ?ms/.test(calls[3].output)]
  })
  expect(seen).toEqual(["<project> inherited|", "after", "<project>/sub", true])
})

describe("permissions", () => {
  const shell = (command: string) => ({ tool: "shell", args: { command, description: "d" } })

  test("`permission.evaluate` sees each request with the rules' effect, but none that a rule denies", async () => {
    const seen = await same(async (host, marks) => {
      await host.turn("go", [
        shell("echo judge $(echo inner) | cat && cd sub"),
        shell("echo ask judge"),
        shell("{ echo a; } > judge.log; > judge.log2"),
        shell("echo no judge"),
        { tool: "read", args: { path: `${host.directory}/sub/judge.txt` } },
        { tool: "write", args: { path: `${host.home}/judge/out.txt`, content: "" } },
        { tool: "glob", args: { pattern: "judge*" } },
      ])
      return marks().map((mark) => (mark[0] === "external_directory" ? mark.slice(0, 2) : mark))
    })
    expect(seen.map((mark) => mark.slice(0, 3))).toEqual([
      ["shell", ["echo judge $(echo inner)", "echo inner", "cat"], "allow"],
      ["shell", ["echo ask judge"], "ask"],
      ["shell", ["echo a", "> judge.log", "> judge.log2"], "allow"],
      ["read", ["sub/judge.txt"], "allow"],
      ["external_directory", ["<home>/judge/*"]],
      ["edit", ["<home>/judge/out.txt"], "allow"],
      ["glob", ["judge*"], "allow"],
    ])
  })

  test("a script is taken apart into the same resources and folders", async () => {
    const seen = await same(async (host, marks) => {
      await run(host, "globalThis.listing = true")
      await host.turn("go", SCRIPTS.map(shell))
      await run(host, "globalThis.listing = false")
      return marks()
    })
    expect(seen).toContainEqual(["shell", ["cat <<EOF\n$(echo inner)\nEOF", "echo inner"]])
    expect(seen).toContainEqual(["external_directory", ["/usr/*"]])
  })

  test("deny stops the call, allow needs no answer, and ask waits for the user", async () => {
    const seen = await same(async (host) => {
      const before = host.permissions.length
      const { calls } = await host.turn("go", [
        shell("touch refuse-me"),
        { tool: "read", args: { path: "refuse.txt" } },
        shell("echo ask trusted"),
        shell("echo confirm"),
      ])
      await host.turn("go", [shell("touch confirm-decline")])
      const asked = host.permissions.slice(before).filter((request) => /confirm/.test(JSON.stringify(request)))
      const touched = (
        await host.call("shell", { command: "ls | grep -c 'refus[e]-me\\|-declin[e]'", description: "d" })
      ).output.split("\n")[0]
      return [
        calls.map(({ status, output }) =>
          status === "error" ? /refused-by-hook/.test(output) : output.split("\n")[0],
        ),
        asked.length,
        touched,
      ]
    })
    expect(seen).toEqual([[true, true, "ask trusted", "confirm"], 2, "0"])
  })

  test("what makes OpenCode 1 ask stays out of the conversation, and out of the user's rules", async () => {
    const { request } = await v1.turn("go", [shell("echo confirm")])
    expect(request.body.messages.at(-2)?.tool_calls?.[0].function.arguments).toContain('"echo confirm"')
    expect((await v1.call("shell", shell("echo no").args)).status).toBe("error")
  })

  test("where OpenCode 1 cannot be made to ask, the call is stopped", async () => {
    const { status, output } = await v1.call("write", { path: "confirm.txt", content: "" })
    expect([status, output]).toEqual(["error", expect.stringContaining('Set the "edit" permission to "ask"')])
  })

  test("`permission.assert` asks the user, and obeys the hook", async () => {
    const seen = await same(async (host) => {
      const before = host.permissions.length
      const { calls } = await host.turn(
        "go",
        ["prod", "refuse", "trusted"].map((to) => ({ tool: "deploy", args: { to } })),
      )
      return [calls.map(({ status }) => status), host.permissions.length - before]
    })
    expect(seen).toEqual([["completed", "error", "completed"], 1])
  })
})
