import { describe, expect, test } from "vitest"
import { v2Plugin } from "../support/hosts.ts"
import { logged, onBoth, run } from "./compare.ts"

const PLUGIN = v2Plugin(`
  const said = (e) => JSON.stringify(e.messages.find((message) => message.role === "user") ?? "")
  const user = (text) => ({ role: "user", content: [{ type: "text", text }] })
  await ctx.session.hook("prompt", (e) => {
    if (e.prompt.text.includes("SHOUT")) { mark([e.prompt.text, e.delivery, e.messageID.slice(0, 4)]); e.prompt.text += " LOUDLY" }
    if (e.prompt.text === "REFUSED") throw new Error("prompt-refused")
    if (e.prompt.text.includes("ATTACH")) e.prompt.files = [{ uri: "file://" + ctx.location.directory + "/a.txt", name: "a.txt" }]
  })
  await ctx.session.hook("context", (e) => {
    if (said(e).includes("ADD")) {
      mark([e.agent, e.model.providerID, e.model.id, "shell" in e.tools, Object.keys(e.tools.read.input.properties).includes("path")])
      e.system.push({ type: "text", text: "SYSTEM-EXTRA" })
      e.messages.push(user("REMINDER"))
      Object.assign(e.options, { temperature: 0.25, maxTokens: 123, reasoningEffort: "low" })
      delete e.tools.glob
      e.tools.shell.description = "Runs things"
    }
    if (said(e).includes("REWRITE")) e.system = e.system.map((part) => ({ ...part, text: part.text.replace("old-rule", "new-rule") }))
    if (said(e).includes("REDACT")) {
      mark(e.messages.map((message) => [message.role, ...message.content.map((part) => [part.type, part.name, part.input?.path].join())]))
      e.messages = e.messages.map((message) => message.role !== "tool" ? message : { ...message, content: message.content.map((part) => ({ ...part, result: { type: "text", value: "REDACTED" } })) })
    }
    if (said(e).includes("ALIAS")) { e.tools.run_it = e.tools.shell; delete e.tools.shell }
    if (said(e).includes("EXPLODE")) throw new Error("context-broke")
  })
  await ctx.session.hook("context", () => mark("other provider"), { providerID: "other" })
  await ctx.session.hook("title", (e) => {
    if (said(e).includes("NAME")) e.result = "Named by a plugin"
    else e.system.push({ type: "text", text: "TITLE-EXTRA" })
  })
  await ctx.session.hook("generate", (e) => { e.system.push({ type: "text", text: "GENERATE-EXTRA" }) })
  await ctx.session.hook("compaction", async (e) => {
    const { title } = await ctx.session.get({ sessionID: e.sessionID })
    if (title === "own summary") e.result = { summary: "SUMMARY-OF-PLUGIN" }
    else e.messages.push(user("KEEP-THIS"))
  })
  await ctx.session.hook("model.request", async (e) => {
    e.headers["x-kind"] = e.kind + " " + e.model.id
    if ((await ctx.session.get({ sessionID: e.sessionID })).title === "elsewhere") e.baseURL += "/proxy"
  })
  await ctx.session.hook("http.request", async (e) => {
    if (e.request.url.includes("/proxy")) { mark(new URL(e.request.url).pathname); e.request = new Request(e.request.url.replace("/proxy", ""), e.request) }
    const body = await e.request.clone().json()
    if (JSON.stringify(body.messages).includes("WIRE")) e.request = new Request(e.request, { body: JSON.stringify({ ...body, extra: e.kind }) })
  })
  await ctx.session.hook("http.response", async (e) => {
    if ((await e.request.clone().json()).extra) e.response = new Response((await e.response.text()).replace("zebra", "okapi"), e.response)
  })
  await ctx.session.hook("retry", () => {})
  await ctx.tool.hook("execute.befor", () => {})`)

const { same, v1 } = onBoth({
  files: { ".opencode/plugins/p.ts": PLUGIN, "a.txt": "a zebra\n" },
  config: { agent: { build: { prompt: "Follow the old-rule." } } },
})
const wire = (request: { body: object }) => JSON.stringify(request.body)

describe("the context hook", () => {
  // First, because the bridge has not seen this agent's system prompt yet.
  test("rewrites the system prompt", async () => {
    const seen = await same(async (host) => {
      const { requests } = await host.turn("REWRITE", [{ tool: "read", args: { path: "a.txt" } }])
      return requests.map(({ system }) => system.match(/\w+-rule/g))
    })
    expect(seen).toEqual([["new-rule"], ["new-rule"]])
  })

  test("`session.context` runs once for a request, and changes its system prompt, messages, options and tools", async () => {
    const seen = await same(async (host, marks) => {
      const { request, tools } = await host.turn("ADD")
      const { temperature, max_tokens, max_completion_tokens, reasoning_effort } = request.body
      const sent = [temperature, max_tokens ?? max_completion_tokens, reasoning_effort]
      return [
        marks(),
        /old-rule[^]*SYSTEM-EXTRA$/.test(request.system),
        request.user.join().replace(/\W+/g, " "),
        sent,
        "glob" in tools,
        (tools.bash ?? tools.shell).description,
      ]
    })
    expect(seen).toEqual([
      [["build", "scripted", expect.any(String), true, true]],
      true,
      "ADD REMINDER",
      [0.25, 123, "low"],
      false,
      "Runs things",
    ])
  })

  test("leaves an OpenAI-compatible provider one system message", async () => {
    const count = async (host) =>
      (await host.turn("ADD")).request.body.messages.filter(({ role }) => role === "system").length
    expect(await same(count)).toBe(1)
  })

  test("sees calls and results in OpenCode 2's form, and edits them", async () => {
    const seen = await same(async (host, marks) => {
      const { request } = await host.turn("REDACT", [{ tool: "read", args: { path: "a.txt" } }])
      return [marks().at(-1), request.body.messages.at(-1)?.content]
    })
    expect(seen).toEqual([
      [
        ["user", "text,,"],
        ["assistant", "tool-call,read,a.txt"],
        ["tool", "tool-result,read,"],
      ],
      "REDACTED",
    ])
  })

  test("renames a tool by moving its entry", async () => {
    const seen = await same(async (host) => {
      const { tools, request } = await host.turn("ALIAS", [
        { tool: "run_it", args: { command: "echo ran", description: "d" } },
      ])
      return [
        Object.keys(tools).filter((name) => /^(bash|shell|run_it)$/.test(name)),
        request.body.messages.at(-1)?.content,
      ]
    })
    expect(seen).toEqual([["run_it"], "ran\n"])
  })

  test("fails the turn by throwing", async () => {
    const seen = await same(async (host) => {
      const { error, requests } = await host.turn("EXPLODE")
      return [Boolean(error), requests.length]
    })
    expect(seen).toEqual([true, 0])
  })
})

test("`session.prompt` hook edits the stored message, and attaches files", async () => {
  const seen = await same(async (host, marks) => {
    const { session } = await host.turn("SHOUT")
    const { request } = await host.turn("ATTACH", [], { session })
    return [marks(), request.user[0], wire(request).includes("a zebra")]
  })
  expect(seen).toEqual([[["SHOUT", "steer", "msg_"]], "SHOUT LOUDLY", true])
})

test("a throw in the prompt hook rejects the plugin's own prompt, and leaves the session idle", async () => {
  const code = `const { id: sessionID } = await ctx.session.create({ title: "refusing" })
    const outcome = await ctx.session.prompt({ sessionID, text: "REFUSED" }).catch((error) => error.message)
    await ctx.session.wait({ sessionID })
    return [outcome, await ctx.session.context({ sessionID })]`
  expect(await same((host) => run(host, code))).toEqual(["prompt-refused", []])
})

test("`session.title` hook changes the request, or names the session itself", async () => {
  const seen = await same(async (host) => {
    const before = host.requests.length
    const titles = () => host.requests.slice(before).filter(({ kind }) => kind === "title")
    const { session } = await host.turn("NAME", [], { title: false })
    const title = await host.until(() => run(host, `return (await ctx.session.get({ sessionID: "${session}" })).title`))
    const { system } = await host.turn("ordinary", [], { title: false })
    await host.until(() => titles().length)
    return [title, system.includes("TITLE-EXTRA"), titles().map((request) => request.system.includes("TITLE-EXTRA"))]
  })
  expect(seen).toEqual(["Named by a plugin", false, [true]])
})

test("`session.compaction` hook adds to the request, or gives the summary", async () => {
  const seen = await same(async (host) => {
    const full = [{ tool: "read", args: { path: "a.txt" }, tokens: 99_000 }]
    const added = await host.turn("go", full)
    const given = await host.turn("go", full, { title: "own summary" })
    return [
      added.requests.map((request) => [request.kind, wire(request).includes("KEEP-THIS")]),
      wire(given.request).includes("SUMMARY-OF-PLUGIN"),
    ]
  })
  expect(seen).toEqual([
    [
      ["turn", false],
      ["compaction", true],
      ["turn", false],
    ],
    true,
  ])
})

test("`session.generate` answers from the history, passes its hook, and leaves no trace", async () => {
  const seen = await same(async (host) => {
    const { session } = await host.turn("remember the walrus")
    const code = `const sessionID = "${session}"
      const { text } = await ctx.session.generate({ sessionID, prompt: "QUESTION" })
      return [text, JSON.stringify(await ctx.session.context({ sessionID })).includes("QUESTION"), (await ctx.session.list({ parentID: sessionID })).data]`
    const answer = await run(host, code)
    const request = host.requests.findLast(({ user }) => user.at(-1) === "QUESTION")
    return [
      answer,
      request?.user[0],
      request?.system.includes("GENERATE-EXTRA"),
      request?.headers["x-kind"].split(" ")[0],
    ]
  })
  expect(seen).toEqual([["done", false, []], "remember the walrus", true, "generate"])
})

test("`session.model.request` sets headers and the base URL", async () => {
  const seen = await same(async (host, marks) => [
    (await host.turn("go", [], { title: "elsewhere" })).request.headers["x-kind"],
    marks(),
  ])
  expect(seen).toEqual([expect.stringMatching(/^primary \w/), [expect.stringMatching(/\/proxy\/chat\/completions$/)]])
})

test("`session.http.request` and `session.http.response` change what is sent and what comes back", async () => {
  const seen = await same(async (host) => {
    const { request, text } = await host.turn("WIRE", ["zebra"])
    return [request.body.extra, text, Object.keys(request.headers).filter((name) => name.includes("plugspan"))]
  })
  expect(seen).toEqual(["primary", "okapi", []])
})

test("a hook that cannot fire and a misspelt one are reported", async () => {
  expect(await logged(v1, '"retry"')).toMatch(/p\.ts: its session hook "retry" never fires on OpenCode 1/)
  expect(await logged(v1, "execute.befor")).toContain('did you mean "execute.before"')
})
