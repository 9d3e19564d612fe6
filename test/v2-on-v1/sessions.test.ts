import { describe, expect, test } from "vitest"
import { type TestHost, v2Plugin } from "../support/hosts.ts"
import { onBoth, run } from "./compare.ts"

const LISTENER = v2Plugin(`
  void (async () => { for await (const e of ctx.event.subscribe()) mark({ type: e.type, located: e.location?.directory, ...e.data }) })()
  void (async () => {
    for await (const { data } of ctx.event.subscribe({ types: ["permission.asked"] })) {
      const address = { sessionID: data.sessionID, requestID: data.id }
      mark({ type: "listed", sessionID: data.sessionID, actions: [(await ctx.permission.list(address))[0].action, (await ctx.permission.get(address)).action] })
      await ctx.permission.reply({ ...address, decision: "once" })
    }
  })()
  const nudged = new Set()
  await ctx.session.hook("experimental.idle", async ({ sessionID }) => {
    if ((await ctx.session.get({ sessionID })).title !== "nudge" || nudged.has(sessionID)) return
    nudged.add(sessionID)
    await ctx.session.synthetic({ sessionID, text: "CARRY-ON" })
  })
  await ctx.session.hook("context", (e) => { if (JSON.stringify(e.messages).includes("EXPLODE")) throw new Error("context-broke") })`)

const { same } = onBoth({
  files: { ".opencode/plugins/listener.ts": LISTENER, "a.txt": "a zebra\n" },
  config: { permission: { bash: { "echo ask": "ask" } } },
  permissions: () => new Promise(() => {}),
})

const ENDED = /^session\.execution\.(succeeded|failed|interrupted)$/

/** The session's events that match, once one that matches `last` has come. */
async function heard(host: TestHost, session: string, wanted: RegExp, last = ENDED) {
  const own = () => (host.marks() as any[]).filter((event) => (event.sessionID ?? event.form?.sessionID) === session)
  await host.until(() => own().some(({ type }) => last.test(type)))
  return own().filter(({ type }) => wanted.test(type))
}
const pick = (events: any[], ...keys: string[]) =>
  events.map((event) => [event.type, ...keys.flatMap((key) => event[key] ?? [])])

describe("events", () => {
  test("`event.subscribe` gives, in order: `session.created` `session.inbox.enqueued` `session.execution.started` `session.inbox.delivered` `session.step.started` `session.tool.input.started` `session.tool.input.ended` `session.tool.called` `session.tool.success` `session.tool.failed` `session.step.ended` `session.text.started` `session.text.delta` `session.text.ended` `session.execution.succeeded`", async () => {
    // OpenCode 2 starts its plugins too late for the first session.
    await same(async (host) => (await host.turn()).text)
    const seen = await same(async (host) => {
      const { session } = await host.turn("hello", [
        { tool: "read", args: { path: "a.txt" } },
        { tool: "read", args: { path: "absent" } },
        "bye",
      ])
      const events = await heard(
        host,
        session,
        /^session\.(created|inbox|execution|text|step\.(started|ended)|tool\.(input\.(started|ended)|called|success|failed))/,
      )
      return events.map((e) =>
        [
          e.type.slice(8),
          ...[
            e.name,
            e.input?.path,
            e.item?.payload.text,
            e.delta,
            e.finish,
            e.error?.type,
            e.type.endsWith("text.ended") && e.text,
            !e.located && "anywhere",
          ].filter(Boolean),
        ].join(" "),
      )
    })
    const call = (path: string, outcome: string) => [
      "step.started",
      "tool.input.started read",
      "tool.input.ended",
      `tool.called ${path}`,
      outcome,
      "step.ended tool-calls",
    ]
    expect(seen).toEqual([
      "created",
      "inbox.enqueued hello",
      "execution.started anywhere",
      "inbox.delivered",
      ...call("a.txt", "tool.success"),
      ...call("absent", "tool.failed tool.execution"),
      "step.started",
      "text.started",
      "text.delta bye",
      "text.ended bye",
      "step.ended stop",
      "execution.succeeded anywhere",
    ])
  })

  test("`session.usage.updated` and the session itself hold the sum of its steps", async () => {
    const seen = await same(async (host) => {
      const { session } = await host.turn("go", [
        { tool: "read", args: { path: "a.txt" }, tokens: 100 },
        { text: "bye", tokens: 20 },
      ])
      await host.turn("more", [{ text: "bye", tokens: 3 }], { session })
      const latest = async () => (await heard(host, session, /usage/)).at(-1).tokens.input
      await host.until(async () => (await latest()) >= 123)
      return [
        await latest(),
        await run(host, `return (await ctx.session.get({ sessionID: "${session}" })).tokens.input`),
      ]
    })
    expect(seen).toEqual([123, 123])
  })

  test("`session.retry.scheduled` comes before a request is sent again", async () => {
    const seen = await same(async (host) => {
      const { session, text } = await host.turn("go", [{ error: { status: 503, message: "overloaded" } }, "recovered"])
      return [text, (await heard(host, session, /retry|execution/)).map(({ type }) => type)]
    })
    expect(seen).toEqual([
      "recovered",
      ["session.execution.started", "session.retry.scheduled", "session.execution.succeeded"],
    ])
  })

  test("a turn that the model or a hook fails ends once, with `session.execution.failed`", async () => {
    const seen = await same(async (host) => {
      const turns = [await host.turn("go", [{ error: "model-broke" }]), await host.turn("EXPLODE")]
      const ends = await Promise.all(turns.map(({ session }) => heard(host, session, ENDED)))
      return ends.map((events) => events.map(({ type, error }) => [type, /\w+-broke/.exec(error?.message)?.[0]]))
    })
    expect(seen).toEqual([
      [["session.execution.failed", "model-broke"]],
      [["session.execution.failed", "context-broke"]],
    ])
  })

  test("`permission.asked` and `permission.replied` come, and `permission.list`, `permission.get` and `permission.reply` answer", async () => {
    const seen = await same(async (host) => {
      const { session, calls } = await host.turn("go", [
        { tool: "shell", args: { command: "echo ask", description: "d" } },
      ])
      return [
        calls[0].status,
        pick(await heard(host, session, /^(permission|listed)/), "action", "resources", "actions", "reply"),
      ]
    })
    expect(seen).toEqual([
      "completed",
      [
        ["permission.asked", "shell", "echo ask"],
        ["listed", "shell", "shell"],
        ["permission.replied", "once"],
      ],
    ])
  })

  test("`session.compact` compacts, with `session.compaction.started`, `session.compaction.ended` and no text events", async () => {
    const seen = await same(async (host) => {
      const { session } = await host.turn("go", ["said"])
      const types = await run(
        host,
        `const at = { sessionID: "${session}" }
        await ctx.session.compact(at); await ctx.session.wait(at)
        return (await ctx.session.context(at)).map((message) => message.type)`,
      )
      const events = await heard(
        host,
        session,
        /^session\.(text\.ended|compaction\.(started|ended))/,
        /compaction.ended/,
      )
      return [types.includes("compaction"), pick(events, "reason"), /scripted summary/.test(events.at(-1).text)]
    })
    expect(seen).toEqual([
      true,
      [["session.text.ended"], ["session.compaction.started", "manual"], ["session.compaction.ended", "manual"]],
      true,
    ])
  })

  test("`session.experimental.idle` keeps the execution going with `session.synthetic`", async () => {
    const seen = await same(async (host) => {
      const { session } = await host.turn("go", [], { title: "nudge" })
      const events = await heard(host, session, /^session\.(execution|step\.ended)/)
      return [
        pick(events).flat(),
        host.requests
          .findLast((request) => request.session === session)
          ?.user.at(-1)
          ?.includes("CARRY-ON"),
      ]
    })
    expect(seen).toEqual([
      ["session.execution.started", "session.step.ended", "session.step.ended", "session.execution.succeeded"],
      true,
    ])
  })
})

describe("methods", () => {
  test("`session.create`, `session.prompt`, `session.wait` and `session.context` run a child session", async () => {
    const code = `const { id: sessionID, parentID } = await ctx.session.create({ parentID: call.sessionID, title: "child", agent: "general" })
      const sent = await ctx.session.prompt({ sessionID, text: "CHILD" })
      await ctx.session.wait({ sessionID })
      const messages = (await ctx.session.context({ sessionID })).filter(({ type }) => type === "user" || type === "assistant")
      return [parentID === call.sessionID, sent.id === messages[0].id, messages.map((m) => [m.type, m.text ?? m.agent, ...(m.content ?? []).map((c) => c.text ?? [c.name, c.state.status, c.state.input.path].join())])]`
    const seen = await same((host) =>
      run(host, code, { scripts: { CHILD: [{ tool: "read", args: { path: "a.txt" } }, "child-answer"] } }),
    )
    expect(seen).toEqual([
      true,
      true,
      [
        ["user", "CHILD"],
        ["assistant", "general", "read,completed,a.txt"],
        ["assistant", "general", "child-answer"],
      ],
    ])
  })

  test("`session.get`, `session.update`, `session.list` and `session.remove` send `session.renamed`, `session.metadata.updated` and `session.deleted`", async () => {
    const code = `const parentID = (await ctx.session.create({ title: "parent" })).id
      const { id: sessionID } = await ctx.session.create({ parentID, title: "one" })
      await ctx.session.create({ parentID, title: "two" })
      await ctx.session.update({ sessionID, title: "renamed", metadata: { n: 1 } })
      const { title, metadata, location } = await ctx.session.get({ sessionID })
      const first = await ctx.session.list({ parentID, limit: 1 })
      const second = await ctx.session.list({ cursor: first.cursor.next, limit: 1 })
      await ctx.session.remove({ sessionID })
      const gone = await ctx.session.get({ sessionID }).then(() => false, () => true)
      return [sessionID, title, metadata, location.directory, [...first.data, ...second.data].map((s) => s.title).sort(), gone]`
    const seen = await same(async (host) => {
      const [session, ...answers] = await run(host, code)
      return [
        answers,
        pick(await heard(host, session, /^session\.(renamed|metadata|deleted)/, /deleted/), "title", "metadata"),
      ]
    })
    expect(seen).toEqual([
      ["renamed", { n: 1 }, "<project>", ["renamed", "two"], true],
      [["session.renamed", "renamed"], ["session.metadata.updated", { n: 1 }], ["session.deleted"]],
    ])
  })

  test("`session.switchAgent` and `session.switchModel` hold for the next prompt, and send `session.agent.selected`", async () => {
    const seen = await same(async (host) => {
      const { session } = await host.turn()
      const answers = await run(
        host,
        `const sessionID = "${session}"
        const { model } = await ctx.session.get({ sessionID: call.sessionID })
        await ctx.session.switchAgent({ sessionID, agent: "plan" })
        await ctx.session.switchModel({ sessionID, model: { ...(model ?? (await ctx.model.default()).data), variant: undefined } })
        const { agent } = await ctx.session.get({ sessionID })
        await ctx.session.prompt({ sessionID, text: "again" })
        await ctx.session.wait({ sessionID })
        return [agent, (await ctx.session.context({ sessionID })).findLast(({ type }) => type === "assistant").agent]`,
      )
      return [answers, pick(await heard(host, session, /agent\.selected/, /agent\.selected/), "agent")]
    })
    expect(seen).toEqual([["plan", "plan"], [["session.agent.selected", "plan"]]])
  })

  test("`session.interrupt` stops a turn that waits on `form.created`, with `session.step.failed` and `session.execution.interrupted`", async () => {
    const questions = [{ header: "Pet", question: "Which one?", options: [{ label: "Cat", description: "Purrs" }] }]
    const seen = await same(async (host) => {
      const code = `const { id: sessionID } = await ctx.session.create({ title: "asking" })
        const asked = ctx.event.subscribe({ types: ["form.created"] })[Symbol.asyncIterator]()
        const first = asked.next()
        await ctx.session.prompt({ sessionID, text: "ASKING" })
        const { title, fields } = (await first).value.data.form
        await asked.return()
        return [sessionID, title, fields, await ctx.session.interrupt({ sessionID })]`
      const [session, ...answers] = await run(host, code, {
        scripts: { ASKING: [{ tool: "question", args: { questions } }] },
      })
      return [
        ...answers,
        pick(await heard(host, session, /^session\.(tool\.failed|step\.(ended|failed)|execution\.[^s])/), "reason"),
      ]
    })
    expect(seen).toMatchObject([
      "Questions",
      [{ title: "Pet", description: "Which one?" }],
      { interrupted: true },
      [["session.tool.failed"], ["session.step.failed"], ["session.execution.interrupted", "user"]],
    ])
  })
})
