import { expect, test } from "vitest"
import { v1Plugin, type TestHost } from "../support/hosts.ts"
import { lacks } from "../support/programs.ts"
import { onBoth } from "./compare.ts"

// The tool runs any function of the plugin's client, so that each test can stand beside its own calls.
const PLUGIN = v1Plugin(
  `tool: { probe: tool({ description: "Runs code", args: { code: tool.schema.string() }, execute: async ({ code }, context) =>
    JSON.stringify(await (0, eval)(code)(ctx.client, { id: context.sessionID }, { say, until, events })) }) },
  "chat.params": async ({ message }) => { if (message.system === "fail") throw new Error("params-failed") },
  event: async ({ event }) => {
    events.push(event)
    if (event.type !== "permission.asked") return
    if (event.properties.patterns[0] === "echo newer") {
      const [{ id, permission }] = (await ctx.client._client.get({ url: "/permission" })).data
      return ctx.client._client.post({ url: "/permission/" + id + "/reply", body: { reply: "reject", message: "no " + permission } })
    }
    await ctx.client.postSessionIdPermissionsPermissionId({ path: { id: event.properties.sessionID, permissionID: event.properties.id }, body: { response: "once" } })
  }`,
  `// This plugin relies on session.todo and session.messages.
  const events = []
  const say = (text, more) => ({ parts: [{ type: "text", text }], ...more })
  const until = async (check) => { while (!(await check())) await new Promise((resolve) => setTimeout(resolve, 20)) }`,
)

const { same, v2 } = onBoth({
  files: {
    ".opencode/plugins/p.ts": PLUGIN,
    "lib/found.txt": "one\nthe-needle\n",
    "lib/x.log": "the-needle",
    ".gitignore": "*.log",
  },
  config: { permission: { bash: "ask" } },
  permissions: () => new Promise(() => {}),
})

async function probe(host: TestHost, code: (...args: any[]) => unknown, options = {}) {
  const { status, output } = await host.call("probe", { code: String(code) }, options)
  if (status === "error") throw new Error(`${host.as}: ${output}`)
  return JSON.parse(output)
}
const onEach = (code: (...args: any[]) => unknown, options = {}) => same((host) => probe(host, code, options))

test("`session.create`, `session.get`, `session.update`, `session.list`, `session.children` and `session.delete`", async () => {
  const seen = await onEach(async ({ session }, own) => {
    const { data: made } = await session.create({ body: { parentID: own.id, title: "child" } })
    const path = { id: made.id }
    const renamed = await session.update({ path, body: { title: "renamed" } })
    const listed = (await session.list()).data.some(({ id }) => id === made.id)
    const children = (await session.children({ path: own })).data.map(({ title }) => title)
    const deleted = await session.delete({ path })
    const gone = await session.get({ path })
    return [
      made.parentID === own.id,
      made.directory,
      typeof made.time.created,
      renamed.data.title,
      listed,
      children,
      deleted.data,
      gone.response.status,
      gone.error.name,
    ]
  })
  expect(seen).toEqual([true, "<project>", "number", "renamed", true, ["renamed"], true, 404, "NotFoundError"])
})

test("`session.prompt` returns a child's answer, and `session.messages` and `session.message` read it", async () => {
  const seen = await onEach(
    async ({ session }, own, { say }) => {
      const path = { id: (await session.create({ body: { parentID: own.id } })).data.id }
      const { data: answer } = await session.prompt({ path, body: say("CHILD", { agent: "general" }) })
      const { data: messages } = await session.messages({ path })
      const { data: one } = await session.message({ path: { ...path, messageID: answer.info.id } })
      const { data: last } = await session.messages({ path, query: { limit: 1 } })
      return {
        answer: [
          answer.info.finish,
          answer.info.parentID === messages[0].info.id,
          answer.info.tokens.input,
          answer.parts.map((part) => part.text ?? part.type),
        ],
        messages: messages.map(({ info, parts }) => [
          info.role,
          info.agent,
          parts.map((part) => part.tool ?? part.type),
        ]),
        same: [one.info.id, last[0].info.id].map((id) => id === answer.info.id),
      }
    },
    { scripts: { CHILD: [{ tool: "glob", args: { pattern: "*" } }, "child-answer"] } },
  )
  expect(seen.answer).toEqual(["stop", true, 10, ["step-start", "child-answer", "step-finish"]])
  expect(seen.messages[1]).toEqual(["assistant", "general", ["step-start", "glob", "step-finish"]])
  expect(seen.same).toEqual([true, true])
})

test("a prompt's system, tools and noReply messages reach the next request, and ignored text does not", async () => {
  const seen = await same(async (host) => {
    const before = host.requests.length
    const listed = await probe(host, async ({ session }, _, { say }) => {
      const path = { id: (await session.create({ body: { title: "quiet" } })).data.id }
      for (const part of [
        { text: "plain-note" },
        { text: "hidden-note", synthetic: true },
        { text: "ignored-note", ignored: true },
      ]) {
        await session.prompt({ path, body: { noReply: true, parts: [{ type: "text", ...part }] } })
      }
      const { data: waiting } = await session.messages({ path })
      await session.prompt({ path, body: say("question", { system: "extra-system", tools: { bash: false } }) })
      return waiting.map(({ parts: [{ text, synthetic, ignored }] }) => ({ text, synthetic, ignored }))
    })
    const asked = host.requests.slice(before).filter(({ user }) => user.includes("question"))
    const wire = JSON.stringify(asked[0].body)
    return [
      listed,
      asked.length,
      ["plain-note", "hidden-note", "ignored-note", "extra-system"].map((word) => wire.includes(word)),
      /"name":"(bash|shell)"/.test(wire),
    ]
  })
  const listed = [
    { text: "plain-note" },
    { text: "hidden-note", synthetic: true },
    { text: "ignored-note", ignored: true },
  ]
  expect(seen).toEqual([listed, 1, [true, true, false, true], false])
})

test("`session.promptAsync` starts a turn, `session.status` shows it, and `session.abort` ends it", async () => {
  const seen = await onEach(
    async ({ session }, own, { say, until, events }) => {
      const path = { id: (await session.create({ body: { parentID: own.id } })).data.id }
      const mine = (type) => events.filter((event) => event.type === type && event.properties.sessionID === path.id)
      const { response } = await session.promptAsync({ path, body: say("SLOW") })
      await until(() => mine("permission.replied").length)
      const busy = (await session.status()).data[path.id]
      await session.abort({ path })
      await until(() => mine("session.idle").length)
      return [
        response.status,
        busy,
        path.id in (await session.status()).data,
        mine("session.error")[0].properties.error.name,
      ]
    },
    { scripts: { SLOW: [{ tool: "bash", args: { command: "sleep 100" } }] } },
  )
  expect(seen).toEqual([204, { type: "busy" }, false, "MessageAbortedError"])
})

test("`postSessionIdPermissionsPermissionId` answers a request", async () => {
  expect(await same(async (host) => (await host.call("bash", { command: "echo allowed" })).output.trim())).toBe(
    "allowed",
  )
})

test("`GET /permission` lists a request, and `POST /permission/{id}/reply` answers it", async () => {
  const seen = await same(async (host) => {
    const { status, output } = await host.call("bash", { command: "echo newer" })
    return [status, output.includes("no bash")]
  })
  expect(seen).toEqual(["error", true])
})

test("a prompt that fails before the model is asked has an answer with the error", async () => {
  const seen = await onEach(async ({ session }, _, { say }) => {
    const path = { id: (await session.create({ body: { title: "failing" } })).data.id }
    const { info } = (await session.prompt({ path, body: say("hello", { system: "fail" }) })).data
    return [info.role, info.error]
  })
  expect(seen).toEqual(["assistant", { name: "UnknownError", data: { message: "params-failed" } }])
})

test.skipIf(lacks("rg"))("`file.read`, `file.list`, `find.files` and `find.text` look at the project", async () => {
  const [read, outside, listed, named, [match, ...more]] = await onEach(async ({ file, find }, _, { until }) => {
    // OpenCode 1 indexes names in the background.
    await until(async () => (await find.files({ query: { query: "found.txt" } })).data.length)
    return [
      (await file.read({ query: { path: "lib/found.txt" } })).data,
      (await file.read({ query: { path: "../outside" } })).response.ok,
      (await file.list({ query: { path: "lib" } })).data,
      (await find.files({ query: { query: "found.txt" } })).data[0],
      (await find.text({ query: { pattern: "the-nee.le$" } })).data.map(({ path, lines, line_number }) => ({
        path,
        lines,
        line_number,
      })),
    ]
  })
  expect([read.content, outside, named, more]).toEqual(["one\nthe-needle", false, "lib/found.txt", []])
  expect(listed).toMatchObject([
    { path: "lib/found.txt", ignored: false },
    { path: "lib/x.log", ignored: true },
  ])
  expect(match).toMatchObject({ path: { text: "lib/found.txt" }, line_number: 2 })
})

test("`file.status`, which is always empty on OpenCode 1, lists the changed files", async () => {
  const changed = await probe(v2, async ({ file }) => (await file.status()).data)
  expect(changed).toContainEqual({ path: "lib/found.txt", added: 2, removed: 0, status: "added" })
})

test("`tool.list` has the arguments in OpenCode 1's names", async () => {
  const seen = await onEach(async ({ tool }) => {
    const { data } = await tool.list({ query: { provider: "scripted", model: "m" } })
    return ["read", "probe"].map((name) => data.find(({ id }) => id === name).parameters.required)
  })
  expect(seen).toEqual([["filePath"], ["code"]])
})

test("`session.summarize` compacts, and the earlier messages are still listed", async () => {
  const seen = await onEach(async ({ session }, _, { say }) => {
    const path = { id: (await session.create({ body: { title: "long" } })).data.id }
    const done = []
    for (const text of ["one", "two"]) {
      const { providerID, modelID } = (await session.prompt({ path, body: say(text) })).data.info
      done.push((await session.summarize({ path, body: { providerID, modelID } })).data)
    }
    const { data } = await session.messages({ path })
    const summary = data.find(({ info }) => info.summary === true)
    return [
      done,
      summary.parts.some(({ text }) => text?.includes("scripted summary")),
      data.filter(({ info }) => info.role === "user").map(({ parts: [first] }) => first.text ?? first.type),
    ]
  })
  expect(seen).toEqual([[true, true], true, ["one", "compaction", "two", "compaction"]])
})

test("`session.todo` and `todo.updated` follow the todowrite tool", async () => {
  const todos = [{ content: "ship", status: "pending", priority: "high" }]
  const seen = await same(async (host) => {
    const { session } = await host.turn("go", [{ tool: "todowrite", args: { todos } }])
    return probe(
      host,
      async (client, own, { events }) => [
        (await client.session.todo({ path: own })).data,
        events.findLast(({ type }) => type === "todo.updated").properties.todos,
      ],
      { session },
    )
  })
  expect(seen).toEqual([todos, todos])
})

test("`app.log` writes to OpenCode's log, and `tui.showToast` and `tui.publish` send toasts", async () => {
  const seen = await same(async (host) => {
    await probe(host, async ({ app, tui }) => {
      await app.log({ body: { service: "probe", level: "warn", message: "two\nlines" } })
      await tui.showToast({ body: { title: "Title", message: "first", variant: "success" } })
      return (
        await tui.publish({ body: { type: "tui.toast.show", properties: { message: "second", variant: "info" } } })
      ).data
    })
    await host.until(() => host.toasts.length === 2)
    const { level, message } = await host.until(() => host.logs.find((entry) => entry.message.includes("lines")))
    return [level, message.includes("two"), host.toasts.map((toast) => [toast.title, toast.message, toast.variant])]
  })
  expect(seen).toEqual([
    "warn",
    true,
    [
      ["Title", "first", "success"],
      [null, "second", "info"],
    ],
  ])
})

test("`tool.ids`, `project.current`, `path.get` and `vcs.get` describe the project", async () => {
  const seen = await onEach(async (client) => {
    const [ids, project, paths, vcs] = (
      await Promise.all([client.tool.ids(), client.project.current(), client.path.get(), client.vcs.get()])
    ).map(({ data }) => data)
    return [
      ["bash", "task", "probe", "shell"].map((id) => ids.includes(id)),
      project.worktree,
      paths.directory,
      paths.config,
      typeof vcs.branch,
    ]
  })
  expect(seen).toEqual([[true, true, true, false], "<project>", "<project>", "<home>/.config/opencode", "string"])
})

test("`event.subscribe` and `global.event` stream events", async () => {
  const seen = await onEach(async (client) => {
    const firstOf = async (open) => {
      const stop = new AbortController()
      const { stream } = await open({ signal: stop.signal })
      // OpenCode 1 greets a stream before it feeds it, so one session might go unheard.
      const creating = setInterval(() => client.session.create({ body: { title: "streamed" } }), 200)
      const types = []
      for await (const item of stream) {
        const { type } = item.payload ?? item
        if (/^(server.connected|session.created)$/.test(type)) types.push(type)
        if (type === "session.created") break
      }
      clearInterval(creating)
      stop.abort()
      return types
    }
    return [
      await firstOf((options) => client.event.subscribe(options)),
      await firstOf((options) => client.global.event(options)),
    ]
  })
  expect(seen.flat()).toEqual(["server.connected", "session.created", "server.connected", "session.created"])
})

test("the transport under the client answers too", async () => {
  const seen = await onEach(
    async ({ _client }, own) => (await _client.get({ url: "/session/{id}", path: own })).data.id === own.id,
  )
  expect(seen).toBe(true)
})

test("any other method answers with an error that names it, and is reported", async () => {
  const error = await probe(v2, (client, own) =>
    client.session.share({ path: own, throwOnError: true }).catch(({ message }) => message),
  )
  expect(error).toContain("client.session.share")
  await v2.until(() => v2.toasts.some(({ message }) => /p\.ts.*client\.session\.share/.test(message)))
})
