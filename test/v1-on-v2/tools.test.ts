import { fileURLToPath } from "node:url"
import { describe, expect, test } from "vitest"
import { hostForTest, v1Plugin } from "../support/hosts.ts"
import { onBoth } from "./compare.ts"

const HOOKS = v1Plugin(
  `
  "tool.execute.before": async (input, output) => {
    const text = JSON.stringify(output.args)
    if (text.includes("watch")) mark(["before", input.tool, output.args])
    if (text.includes("forbidden")) throw new Error("not-allowed")
    if (output.args.command === "echo first") output.args.command = "echo second"
    if (output.args.command === "echo kept") output.args = { command: "echo replaced" }
    if (output.args.filePath === "alias.txt") output.args.filePath = "a.txt"
    if (text.includes("pair")) mark(["id", input.callID])
  },
  "tool.execute.after": async (input, output) => {
    const text = JSON.stringify(input.args)
    if (text.includes("watch")) mark(["after", input.tool, input.args, output.title ?? Object.keys(output)])
    if (text.includes("pair")) mark(["id", input.callID])
    if (text.includes("exit 3")) mark([output.metadata.exit, output.metadata.output.includes("out")])
    if (input.tool === "task") mark(output.metadata.sessionId.slice(0, 4))
    if (input.tool === "apply_patch") mark(output.metadata.files.map((file) => [file.filePath, file.type]))
    if (text.includes("layout")) mark(output.output), (output.output += "+more")
    if (text.includes("explode")) throw new Error("after-failed")
    if (output.content) for (const item of output.content) item.text = item.text.replace("zebra", "okapi")
    else output.output = output.output.replace("zebra", "okapi")
  },
  "shell.env": async (input, output) => { output.env.SEEN = [input.cwd, input.sessionID?.slice(0, 4), input.callID?.slice(0, 5)].join() },
  "tool.definition": async ({ toolID }, output) => { if (toolID === "bash" || toolID === "greet") output.description = "as " + toolID },
  "permission.ask": async (input, output) => {
    if (input.type === "bash" && input.pattern[0] === "echo deny") output.status = "deny"
    if (input.type === "bash" && input.metadata.command === "echo ask") output.status = "ask"
    if (input.type === "deploy") output.status = "allow"
  },
  tool: {
    greet: tool({ description: "Greets", args: { who: tool.schema.string().describe("A name"), times: tool.schema.number().default(2) },
      execute: async (args) => JSON.stringify(args) }),
    where: tool({ description: "Context", args: {}, execute: async (_, c) => {
      c.metadata({ title: "working" })
      const echoed = await ctx.$\`echo \${"a b"}\`.text()
      return [c.directory, c.worktree, c.agent, c.sessionID.slice(0, 4), c.messageID.slice(0, 4), c.abort.aborted, ctx.project.vcs, ctx.project.worktree, echoed].join() } }),
    here: tool({ description: "Working directory", args: {}, execute: async () => {
      const { execSync } = await import("node:child_process")
      return [process.cwd(), await ctx.$\`pwd\`.text(), execSync("pwd"), await Bun.file("a.txt").text()].map((text) => String(text).trim()).join() } }),
    wait: tool({ description: "Waits", args: {}, execute: (_, c) => new Promise((resolve) => {
      c.abort.addEventListener("abort", () => resolve(mark("aborted")))
      void ctx.client.session.abort({ path: { id: c.sessionID } }) }) }),
    rich: tool({ description: "Rich", args: { watch: tool.schema.boolean() }, execute: async () => ({ title: "A title", output: "body", metadata: { n: 1n > 0 } }) }),
    fail: tool({ description: "Fails", args: {}, execute: async () => { throw new Error("tool-broke") } }),
    deploy: tool({ description: "Asks", args: {}, execute: async (_, c) => (await c.ask({ permission: "deploy", patterns: [_.to ?? "prod"], metadata: {} }), "deployed") }),
    glob: tool({ description: "Own glob", args: { filePath: tool.schema.string() }, execute: async (args) => "own " + args.filePath }),
    skill: tool({ description: "Own skill", args: { name: tool.schema.string() }, execute: async (args) => "own " + args.name }),
    browser_open: tool({ description: "Opens", args: {}, execute: async () => "own browser" }),
    newer: tool({ description: "Newer zod", args: { list: z.array(z.string().describe("An item")).optional() }, execute: async () => "" }),
    plain: { description: "Plain", args: { text: { type: "string" } }, execute: async (args) => args.text },
  }`,
  `import { z } from ${JSON.stringify(fileURLToPath(new URL("../../node_modules/zod/index.js", import.meta.url)))}`,
)

const NAMESAKES = v1Plugin(`tool: Object.fromEntries(["patch", "websearch", "execute", "bash"].map((name) =>
  [name, tool({ description: "Own " + name, args: { q: tool.schema.string() }, execute: async ({ q }) => name + " " + q })]))`)

const MCP = {
  type: "local",
  command: [process.execPath, fileURLToPath(new URL("../support/mcp-server.mjs", import.meta.url))],
}
const files = {
  ".opencode/plugins/hooks.ts": HOOKS,
  "a.txt": "a zebra\n",
  "watch.txt": "old\n",
  "forbidden.txt": "the-secret",
}

describe("tool hooks", () => {
  const { same, onV2, v1, v2 } = onBoth({
    files,
    config: { mcp: { srv: MCP }, permission: { deploy: "ask" } },
    permissions: (request) => (JSON.stringify(request).includes("mars") ? "reject" : "once"),
  })
  const script = (code: string) => v2.call("execute", { code })

  test("`tool.execute.before` and `tool.execute.after` see OpenCode 1's names, arguments and titles", async () => {
    const seen = await same(async (host, marks) => {
      const filePath = `${host.directory}/watch.txt`
      await host.turn("go", [
        { tool: "read", args: { filePath, limit: 5 } },
        { tool: "edit", args: { filePath, oldString: "old", newString: "new" } },
        { tool: "write", args: { filePath, content: "x" } },
        { tool: "grep", args: { pattern: "watch" } },
        { tool: "rich", args: { watch: true } },
      ])
      return marks()
    })
    expect(seen.slice(0, 2)).toEqual([
      ["before", "read", { filePath: "<project>/watch.txt", limit: 5 }],
      ["after", "read", { filePath: "<project>/watch.txt", limit: 5 }, "watch.txt"],
    ])
    expect(seen.at(-1)).toEqual(["after", "rich", { watch: true }, "A title"])
  })

  test("a throw blocks the call, and the model is told why", async () => {
    const seen = await same(async (host) => {
      const { status, output } = await host.call("read", { filePath: "forbidden.txt" })
      return [status, output.includes("not-allowed"), JSON.stringify(host.requests).includes("the-secret")]
    })
    expect(seen).toEqual(["error", true, false])
  })

  test("edits to arguments and results take effect", async () => {
    const seen = await same(async (host) => [
      (await host.call("bash", { command: "echo first" })).output.trim(),
      (await host.call("read", { filePath: "alias.txt" })).output.includes("a okapi"),
    ])
    expect(seen).toEqual(["second", true])
  })

  test("replacing output.args, which OpenCode 1 loses, takes effect", async () => {
    expect((await v2.call("bash", { command: "echo kept" })).output).toMatch(/^replaced/)
  })

  test("a failed call skips the after hook, and a failing command does not", async () => {
    const seen = await same(async (host, marks) => {
      await host.turn("go", [
        { tool: "read", args: { filePath: "watch-absent" } },
        { tool: "bash", args: { command: "echo out; exit 3" } },
      ])
      return marks()
    })
    expect(seen).toEqual([
      ["before", "read", { filePath: "watch-absent" }],
      [3, true],
    ])
  })

  test("a throw in the after hook withholds the result", async () => {
    const seen = await same(async (host) => {
      const { status, output } = await host.call("bash", { command: "echo explode" })
      return [status, output.includes("after-failed"), output.includes("explode")]
    })
    expect(seen).toEqual(["error", true, false])
  })

  test("the after hook gets text in OpenCode 1's layout, and what it appends reaches the model", async () => {
    const [marked, appended] = await same(async (host, marks) => {
      host.write({ "layout/two.txt": "a\nb\n", "layout/empty.txt": "" })
      const steps = [
        ...["layout/two.txt", "layout/empty.txt", "layout"].map((filePath) => ({ tool: "read", args: { filePath } })),
        { tool: "bash", args: { command: "echo layout; exit 2" } },
        { tool: "task", args: { description: "layout", prompt: "CHILD", subagent_type: "general" } },
      ]
      const { calls } = await host.turn("go", steps, { scripts: { CHILD: ["$1 answer"] } })
      return [
        marks().map((text) => text.replace(/ses_\w*/, "ses")),
        calls.map(({ output }) => output.endsWith("+more")),
      ]
    })
    expect(marked[0]).toContain("<content>\n1: a\n2: b\n\n(End of file - total 2 lines)\n</content>")
    expect(marked.at(-1)).toContain("<task_result>\n$1 answer\n</task_result>")
    expect(appended).toEqual([true, true, true, true, true])
  })

  test("a subagent's call and the calls inside it are seen", async () => {
    const seen = await same(async (host, marks) => {
      const scripts = { CHILD: [{ tool: "read", args: { filePath: "forbidden-watch" } }] }
      await host.call("task", { description: "watch", prompt: "CHILD", subagent_type: "general" }, { scripts })
      return marks()
    })
    expect(seen.map((mark) => (Array.isArray(mark) ? mark.slice(0, 2) : mark))).toEqual([
      ["before", "task"],
      ["before", "read"],
      ["after", "task"],
      "ses_",
    ])
    expect(seen[0][2].subagent_type).toBe("general")
  })

  test("an MCP tool's result is the server's own content", async () => {
    const seen = await same(async (host, marks) => {
      const call =
        host === v1
          ? v1.call("srv_echo", { text: "watch zebra" })
          : script(`return await tools.srv.echo({ text: "watch zebra" })`)
      return [(await call).output, marks().filter(([, tool]) => tool === "srv_echo")]
    })
    const args = { text: "watch zebra" }
    expect(seen).toEqual([
      "echoed watch okapi",
      [
        ["before", "srv_echo", args],
        ["after", "srv_echo", args, ["content"]],
      ],
    ])
  })

  test("a script cannot read what the after hook took out of an MCP result", async () => {
    const { output } = await script(`return (await tools.srv.echo({ text: "zebra" })).toUpperCase()`)
    expect(output).toBe("ECHOED OKAPI")
  })

  test("calls inside a script have ids of their own", async () => {
    const ids = await onV2(async (_, marks) => {
      await script(`for (const text of ["pa", "pa"]) await tools.srv.echo({ text: text + "ir" })`)
      return marks().map(([, id]) => id)
    })
    expect(ids).toEqual([ids[0], ids[0], ids[2], ids[2]])
    expect(ids[0]).not.toBe(ids[2])
  })

  test("a webfetch guard sees a script's fetch", async () => {
    const fetching = (page: string) =>
      script(`return (await fetch("${v2.modelUrl}/" + ${JSON.stringify([...page])}.join(""))).status`)
    expect((await fetching("forbidden")).output).toContain("not-allowed")
    expect((await fetching("open")).output).toBe("200")
  })

  test("`shell.env` adds variables and knows the call", async () => {
    expect(await same(async (host) => (await host.call("bash", { command: "echo $SEEN" })).output.trim())).toBe(
      "<project>,ses_,call_",
    )
  })

  test("`tool` offers the same schemas, and `tool.definition` edits them", async () => {
    const [greet, plain, shell, newer] = await same(async (host) => {
      const { tools } = await host.turn()
      const shape = ({ description, parameters: { properties, required } }) => ({ description, properties, required })
      return [shape(tools.greet), shape(tools.plain), (tools.bash ?? tools.shell).description, shape(tools.newer)]
    })
    expect(greet).toMatchObject({
      description: "as greet",
      properties: { who: { description: "A name" } },
      required: ["who"],
    })
    expect([plain.required, shell]).toEqual([["text"], "as bash"])
    expect(newer.properties.list.items.description).toBe("An item")
  })

  test("a tool gets its arguments as sent, and a real context", async () => {
    const seen = await same(async (host) => {
      const { calls } = await host.turn("go", [
        { tool: "greet", args: { who: "me" } },
        { tool: "where" },
        { tool: "fail" },
      ])
      return [calls[0].output, calls[1].output, calls[2].status, calls[2].output.includes("tool-broke")]
    })
    expect(seen).toEqual([
      '{"who":"me"}',
      "<project>,<project>,build,ses_,msg_,false,git,<project>,a b\n",
      "error",
      true,
    ])
  })

  test("plugins work in the project, though OpenCode 2 runs in the home folder", async () => {
    expect(await same(async (host) => (await host.call("here")).output)).toBe("<project>,<project>,<project>,a okapi")
  })

  test("a tool is told when its turn is aborted", async () => {
    const seen = await same(async (host, marks) => {
      await host.turn("go", [{ tool: "wait" }])
      return host.until(() => marks()[0])
    })
    expect(seen).toBe("aborted")
  })

  test("a tool that replaces a built-in keeps its own arguments", async () => {
    const seen = await same(async (host, marks) => {
      const steps = [
        ["glob", { filePath: "watch" }],
        ["skill", { name: "watch" }],
        ["browser_open", {}],
      ].map(([tool, args]) => ({ tool, args, raw: true }))
      return [
        (await host.turn("go", steps)).calls.map(({ output }) => output),
        marks().filter(([when]) => when === "before"),
      ]
    })
    expect(seen).toEqual([
      ["own watch", "own watch", "own browser"],
      [
        ["before", "glob", { filePath: "watch" }],
        ["before", "skill", { name: "watch" }],
      ],
    ])
  })

  test("a call in the terms of the replaced built-in reaches the plugin's tool in its own", async () => {
    expect((await v2.turn("go", [{ tool: "skill", args: { id: "x" }, raw: true }])).calls[0].output).toBe("own x")
  })

  test("context.ask asks the user, though `permission.ask` tries to allow it", async () => {
    const seen = await same(async (host) => {
      const before = host.permissions.length
      return [(await host.call("deploy")).output, host.permissions.length - before]
    })
    expect(seen).toEqual(["deployed", 1])
  })

  test("a rejected context.ask fails the call and ends the turn", async () => {
    const seen = await same(async (host) => {
      const { calls, requests } = await host.turn("go", [{ tool: "deploy", args: { to: "mars" } }])
      return [calls[0].status, requests.length]
    })
    expect(seen).toEqual(["error", 1])
  })

  test("permission.ask tightens a decision", async () => {
    const before = v2.permissions.length
    expect((await v2.call("bash", { command: "echo deny" })).status).toBe("error")
    expect((await v2.call("bash", { command: "echo ask" })).output).toMatch(/^ask/)
    expect(v2.permissions.length - before).toBe(1)
  })
})

describe("the patch tool", () => {
  const { same, v2 } = onBoth({
    files,
    model: "gpt-5",
    config: { permission: { deploy: "ask" } },
    plugspan: { permissionAsk: "decide" },
  })

  test("is apply_patch to hooks, with the files it changed", async () => {
    const patchText = "*** Begin Patch\n*** Add File: watch-new.txt\n+hi\n*** End Patch"
    const seen = await same(async (host, marks) => (await host.call("apply_patch", { patchText }), marks()))
    expect([seen[0], seen[2]]).toEqual([["before", "apply_patch", { patchText }], [["<project>/watch-new.txt", "add"]]])
  })

  test("permissionAsk: decide lets the hook allow", async () => {
    expect([(await v2.call("deploy")).output, v2.permissions]).toEqual(["deployed", []])
  })
})

test("tools named like OpenCode 2's own are offered, and a replaced bash leaves no other shell", async () => {
  const host = await hostForTest({ as: "v2", real: true, files: { ".opencode/plugins/p.ts": NAMESAKES } })
  const turn = await host.turn(
    "go",
    ["patch", "websearch", "execute_tool", "bash", "shell"].map((tool) => ({ tool, args: { q: "x" }, raw: true })),
  )
  expect(turn.calls.map(({ output }) => output)).toEqual(["patch x", "websearch x", "execute x", "bash x", "bash x"])
  expect(Object.keys(turn.tools)).not.toContain("shell")
})
