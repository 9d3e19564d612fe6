import { expect, test } from "vitest"
import { v1Plugin } from "../support/hosts.ts"
import { onBoth } from "./compare.ts"

const PLUGIN = v1Plugin(
  `
  "chat.message": async (input, { message, parts }) => {
    const [first] = parts
    mode = first.text
    if (mode === "EDIT") {
      mark([message.role, message.agent, message.model.providerID, message.model.modelID, message.sessionID === input.sessionID, first.type, first.messageID === message.id])
      first.text += " appended"
      parts.unshift({ ...first, id: "prt_0", text: "hidden-context", synthetic: true })
      parts.push({ ...first, id: "prt_zz", text: "only-for-the-user", ignored: true })
      message.system = "per-message-system"
    }
    if (mode === "SWITCH") message.agent = "plan"
  },
  "chat.params": async (input, output) => {
    if (input.agent === "compaction") output.topP = 0.75
    if (mode !== "PARAMS") return
    mark([input.agent, input.model.id, input.model.providerID, input.model.limit.context, input.message.role])
    Object.assign(output, { temperature: 0.25, topP: 0.5, maxOutputTokens: 123 })
  },
  "chat.headers": async (input, output) => { Object.assign(output.headers, { "x-agent": input.agent, "x-message": input.message.id.slice(0, 4), "x-unset": undefined, "x-number": 5 }) },
  "experimental.chat.system.transform": async (input, { system }) => {
    if (mode === "APPEND") system.push("count=" + system.length + " model=" + input.model.id)
    if (mode === "REPLACE") system.splice(0, system.length, "the-only-system")
  },
  "experimental.chat.messages.transform": async (_, { messages }) => {
    if (mode === "EDIT") {
      const sent = messages[0].parts.filter(({ ignored }) => !ignored)
      mark(sent.map(({ text, synthetic }) => [text, synthetic === true]))
      sent.at(-1).text += " tagged"
    }
    if (mode === "IMAGE") messages[0].parts.push({ type: "file", mime: "image/png", url: "data:image/png;base64,iVBORw0KGgo=" })
    if (mode !== "PRUNE") return
    if (messages.length === 3) mark(messages.map(({ info, parts }) => [info.role, info.agent, info.tokens?.input, parts.map((part) => part.tool ? [part.tool, part.state.status, part.state.input, part.state.title] : part.type)]))
    for (const part of messages.flatMap(({ parts }) => parts)) {
      if (part.state?.status === "completed") part.state.output = "pruned"
      if (part.state?.status === "error") part.state.error = "error-pruned"
      if (part.state) part.state.input.filePath += ".edited"
    }
    messages.push({ info: { ...messages[0].info, id: "msg_extra" }, parts: [{ type: "text", text: "a-nudge" }] })
  },
  "experimental.session.compacting": async (_, output) => {
    output.context.push("keep-this")
    if (mode === "OWN-PROMPT") output.prompt = "write-a-haiku"
  },
  "experimental.compaction.autocontinue": async (input, output) => { mark(["continue?", input.agent, input.overflow]); output.enabled = mode !== "STOP" },
  `,
  "let mode",
)

const { same, v2 } = onBoth({
  files: { ".opencode/plugins/p.ts": PLUGIN, "a.txt": "zebra" },
  model: "seeing",
  config: {
    provider: { scripted: { models: { seeing: { modalities: { input: ["text", "image"], output: ["text"] } } } } },
  },
})
const has = (value: unknown, ...words: string[]) => words.map((word) => JSON.stringify(value).includes(word))
const overflowing = { tool: "read", args: { filePath: "a.txt" }, tokens: 99_000 }

test("`chat.message` edits the message, and the edit is stored", async () => {
  const seen = await same(async (host, marks) => {
    const first = await host.turn("EDIT")
    const second = await host.turn("again", [], { session: first.session })
    const words = ["hidden-context", "EDIT appended", "only-for-the-user", "per-message-system"]
    return [marks(), has(first.request.body, ...words), has(second.request.body, ...words)]
  })
  expect(seen).toEqual([
    [
      ["user", "build", "scripted", expect.any(String), true, "text", true],
      [
        ["hidden-context", true],
        ["EDIT appended", false],
      ],
    ],
    [true, true, false, true],
    [true, true, false, false],
  ])
})

test("a synthetic part stays out of the text that OpenCode 2 shows, and is part of a summary's request", async () => {
  const { session } = await v2.turn("EDIT")
  const { data } = await v2.api<any>("GET", `/api/session/${session}/context`)
  expect(data.find(({ type }) => type === "user").text).toBe("EDIT appended\n\nonly-for-the-user")
  await v2.turn("again", [], { session })
  expect(has((await v2.compact(session)).requests[0].body, "hidden-context")).toEqual([true])
})

test("chat.message chooses the agent, and `chat.headers` sets headers", async () => {
  const seen = await same(async (host) => {
    const { headers } = (await host.turn("SWITCH")).request
    return [headers["x-agent"], headers["x-message"], headers["x-unset"], headers["x-number"]]
  })
  expect(seen).toEqual(["plan", "msg_", null, "5"])
})

test("`chat.params` sets parameters, for titles too", async () => {
  const [parameters, marked] = await same(async (host, marks) => {
    const { body } = (await host.turn("PARAMS", [], { title: false })).request
    await host.until(() => marks().length === 2)
    return [[body.temperature, body.top_p, body.max_tokens ?? body.max_completion_tokens], marks().toSorted()]
  })
  expect(parameters).toEqual([0.25, 0.5, 123])
  expect(marked.map(([agent, , provider, limit]) => [agent, provider, limit])).toEqual([
    ["build", "scripted", 100_000],
    ["title", "scripted", 100_000],
  ])
})

test("`experimental.chat.system.transform` appends to or replaces the system prompt", async () => {
  const [appended, replaced] = await same(async (host) => [
    /count=.*/.exec((await host.turn("APPEND")).system)?.[0],
    (await host.turn("REPLACE")).system,
  ])
  expect([appended.split(" ")[0], replaced]).toEqual(["count=1", "the-only-system"])
})

test("`experimental.chat.messages.transform` edits a request and not the history", async () => {
  const [[shown], edited, later] = await same(async (host, marks) => {
    const steps = ["a.txt", "absent"].map((filePath) => ({ tool: "read", args: { filePath } }))
    const turn = await host.turn("PRUNE", steps)
    const next = await host.turn("again", [], { session: turn.session })
    const words = ["zebra", '"pruned"', "error-pruned", "a.txt.edited", "edited.edited", "a-nudge"]
    return [marks(), has(turn.request.body, ...words), has(next.request.body, ...words)]
  })
  expect(shown[1]).toEqual([
    "assistant",
    "build",
    10,
    ["step-start", ["read", "completed", { filePath: "a.txt" }, "a.txt"], "step-finish"],
  ])
  expect(edited).toEqual([false, true, true, true, false, true])
  expect(later).toEqual([true, false, false, false, false, false])
})

test("an image that is added to a request reaches the model", async () => {
  expect(await same(async (host) => has((await host.turn("IMAGE")).request.body, "iVBORw0KGgo="))).toEqual([true])
})

test("`experimental.session.compacting` adds context, and the turn goes on", async () => {
  const seen = await same(async (host, marks) => {
    const turn = await host.turn("CONTEXT", [overflowing, "went on"])
    return [turn.requests.map(({ kind, body }) => [kind, ...has(body, "keep-this")]), turn.text, marks()]
  })
  expect(seen).toEqual([
    [
      ["turn", false],
      ["compaction", true],
      ["turn", false],
    ],
    "went on",
    [["continue?", "build", false]],
  ])
})

test("a compaction prompt replaces OpenCode's own", async () => {
  const seen = await same(async (host) => {
    const { session } = await host.turn("OWN-PROMPT", ["first answer"])
    const { requests } = await host.compact(session)
    return [
      requests.length,
      requests[0].body.top_p,
      has(requests[0].body, "write-a-haiku", "first answer", "keep-this", "## Objective"),
      has((await host.turn("next", [], { session })).request.body, "write-a-haiku"),
    ]
  })
  expect(seen).toEqual([1, 0.75, [true, true, false, false], [false]])
})

test("`experimental.compaction.autocontinue` can end the turn", async () => {
  const kinds = await same(async (host) =>
    (await host.turn("STOP", [overflowing, "went on"])).requests.map(({ kind }) => kind),
  )
  expect(kinds).toEqual(["turn", "compaction"])
})
