import { execFileSync } from "node:child_process"
import { expect, test } from "vitest"
import { v1Plugin, type TestHost } from "../support/hosts.ts"
import { onBoth } from "./compare.ts"

const PLUGIN = v1Plugin(
  `event: async ({ event }) => { if (event.type === "server.instance.disposed") await Bun.sleep(20); mark(event) },
  dispose: async () => mark({ type: "dispose" }), "chat.message": async () => mark({ type: "chat.message", properties: {} }),
  "chat.params": async () => mark({ type: "chat.params" }), "tool.execute.after": async () => mark({ type: "after" })`,
)
const { same, v2, onV2 } = onBoth({
  files: { ".opencode/plugins/p.ts": PLUGIN },
  config: { permission: { bash: "ask" } },
})

/** Plays, waits for the session to go idle, and returns the events. */
async function eventsOf(host: TestHost, marks: () => any[], play: () => Promise<unknown>) {
  await play()
  await host.until(() => marks().some(({ type }) => type === "session.idle"))
  return marks()
}
const ofType = (events: any[], type: string) =>
  events.filter((event) => event.type === type).map(({ properties }) => properties)

/** One line for each state that is reached. OpenCode 1 repeats states, and says when a session's totals change. */
function story(events: any[]) {
  const lines = events.flatMap(({ type, properties: { info, part, status, delta } = {} as any }) => {
    if (type === "message.updated")
      return [[`${info.role} ${info.time.completed ? `ends with ${info.finish}` : "starts"}`, info.id]]
    if (type === "message.part.updated")
      return [[[part.type, part.tool, part.state?.status, part.text].filter(Boolean).join(" "), part.id]]
    if (type === "message.part.delta") return [[`delta ${delta}`]]
    if (type === "session.status") return [[`status ${status.type}`]]
    return /^(chat.message|file.edited|session.(created|idle|error|compacted))$/.test(type) ? [[type]] : []
  })
  return [...new Map(lines.map((line) => [line.join(), line[0]])).values()]
}

test("`session.created`, `session.status`, `message.updated`, `message.part.updated`, `message.part.delta`, `file.edited` and `session.idle` tell a turn in order, to the `event` hook", async () => {
  const seen = await same(async (host, marks) => {
    const filePath = `${host.directory}/new.txt`
    const events = await eventsOf(host, marks, () =>
      host.turn("write it", [{ tool: "write", args: { filePath, content: "x" } }, "written"]),
    )
    const once = ["session.created", "file.edited", "session.idle"].map((type) => ofType(events, type).length)
    return {
      story: story(events),
      once,
      file: ofType(events, "file.edited")[0],
      directory: ofType(events, "session.created")[0].info.directory,
    }
  })
  expect(seen).toMatchObject({ once: [1, 1, 1], file: { file: "<project>/new.txt" }, directory: "<project>" })
  expect(seen.story).toEqual([
    "session.created",
    "chat.message",
    "user starts",
    "text write it",
    "status busy",
    "assistant starts",
    "step-start",
    "tool write pending",
    "tool write running",
    "file.edited",
    "tool write completed",
    "step-finish",
    "assistant ends with tool-calls",
    "assistant starts",
    "step-start",
    "text",
    "delta written",
    "text written",
    "step-finish",
    "assistant ends with stop",
    "status idle",
    "session.idle",
  ])
})

test("a hook runs after the events that led to it", async () => {
  const order = await same(async (host, marks) => {
    const step = { tool: "write", args: { filePath: "big.txt", content: "x" }, tokens: 99_000 }
    return (await eventsOf(host, marks, () => host.turn("go", [step]))).flatMap(({ type, properties }) =>
      /^(chat.params|after|file.edited|session.compacted)$/.test(type)
        ? type
        : properties?.part?.type === "step-finish" && properties.part.reason === "tool-calls"
          ? "step ends"
          : [],
    )
  })
  expect(order.join()).toBe("chat.params,file.edited,after,step ends,chat.params,session.compacted,chat.params")
})

test("payloads have OpenCode 1's fields, `file.watcher.updated` included", async () => {
  const seen = await same(async (host, marks) => {
    const steps = [
      { tool: "write", args: { filePath: "other.txt", content: "x" } },
      { tool: "read", args: { filePath: "absent" } },
    ]
    const events = await eventsOf(host, marks, () => host.turn("go", steps))
    const { id, parentID, sessionID, time, ...assistant } = ofType(events, "message.updated").findLast(
      ({ info }) => info.time.completed,
    ).info
    const { agent, model } = ofType(events, "message.updated")[0].info
    const states = ofType(events, "message.part.updated").map(({ part }) => part.state)
    const { input, title, metadata } = states.find((state) => state?.status === "completed")
    return {
      assistant,
      ids: [id, parentID, sessionID].map((text) => text.slice(0, 4)),
      time: Object.keys(time),
      user: { agent, model },
      call: [
        input,
        title,
        metadata.filepath,
        Object.keys(states.find((state) => state?.status === "error")).toSorted(),
      ],
      watched: ofType(events, "file.watcher.updated").find(({ file }) => file.endsWith("other.txt")),
    }
  })
  expect(seen.assistant).toMatchObject({
    role: "assistant",
    mode: "build",
    path: { cwd: "<project>" },
    tokens: { input: 10 },
  })
})

test("`permission.asked` and `permission.replied` use OpenCode 1's names", async () => {
  const seen = await same(async (host, marks) => {
    const events = await eventsOf(host, marks, () => host.call("bash", { command: "echo hi" }))
    const [[asked], replied] = [ofType(events, "permission.asked"), ofType(events, "permission.replied")]
    return [
      asked.permission,
      asked.patterns,
      asked.always,
      asked.metadata.command,
      Object.keys(asked.tool),
      replied.map(({ reply, requestID }) => [reply, requestID === asked.id]),
    ]
  })
  expect(seen).toEqual(["bash", ["echo hi"], ["echo *"], "echo hi", ["messageID", "callID"], [["once", true]]])
})

test("`question.asked` is followed by `question.replied` or `question.rejected`", async () => {
  const questions = [{ question: "Which?", header: "Pick", options: [{ label: "A", description: "first" }] }]
  const seen = await same(async (host, marks) => {
    for (const [count, answered] of [true, false].entries()) {
      const turn = host.turn("go", [{ tool: "question", args: { questions } }])
      const { id, sessionID } = await host.until(() => ofType(marks(), "question.asked")[count])
      if (host.as === "v1")
        await host.api("POST", `/question/${id}/${answered ? "reply" : "reject"}`, { answers: [["A"]] })
      else if (answered) await host.api("POST", `/api/session/${sessionID}/form/${id}/reply`, { answer: { q0: "A" } })
      else await host.api("DELETE", `/api/session/${sessionID}/form/${id}`)
      await turn
    }
    await host.until(() => ofType(marks(), "session.idle").length >= 2)
    const [asked, replied, rejected] = ["asked", "replied", "rejected"].map((what) =>
      ofType(marks(), `question.${what}`),
    )
    return [
      asked[0].questions,
      Object.keys(asked[0].tool),
      replied.map(({ answers }) => answers),
      rejected[0].requestID === asked[1].id,
    ]
  })
  expect(seen).toEqual([questions, ["messageID", "callID"], [[["A"]]], true])
})

test("`session.error` comes before idle when the model fails", async () => {
  const seen = await same(async (host, marks) => {
    const events = await eventsOf(host, marks, () => host.turn("go", [{ error: "no-such-model" }]))
    const [{ error }, ...more] = ofType(events, "session.error")
    return [
      error.name,
      error.data.statusCode,
      error.data.message.includes("no-such-model"),
      more,
      story(events).filter((line) => line.startsWith("session.")),
    ]
  })
  expect(seen).toEqual(["APIError", 400, true, [], ["session.created", "session.error", "session.idle"]])
})

test("`session.compacted`, `session.updated` and `session.deleted` follow a session", async () => {
  const seen = await same(async (host, marks) => {
    const { session } = await host.turn("go", [], { title: false })
    await host.until(() => ofType(marks(), "session.updated").some(({ info }) => info.title === "Scripted title"))
    await host.compact(session)
    await host.api("DELETE", `${host.as === "v2" ? "/api" : ""}/session/${session}`)
    const [deleted] = await host.until(
      () => ofType(marks(), "session.deleted").length > 0 && ofType(marks(), "session.deleted"),
    )
    return [
      ofType(marks(), "session.compacted").map(({ sessionID }) => sessionID === session),
      deleted.info.id === session,
      deleted.info.title,
    ]
  })
  expect(seen).toEqual([[true], true, "Scripted title"])
})

test("another project's sessions stay unheard", async () => {
  const heard = await onV2(async (host, marks) => {
    host.write({ "~/elsewhere/opencode.json": {} })
    execFileSync("git", ["init", "-q", `${host.home}/elsewhere`])
    const model = { providerID: "scripted", id: host.requests[0].body.model }
    const { data } = await v2.api<any>("POST", "/api/session", {
      title: "other",
      model,
      location: { directory: `${host.home}/elsewhere` },
    })
    await v2.api("POST", `/api/session/${data.id}/prompt`, { text: "elsewhere" })
    await host.until(() => host.requests.some(({ user }) => user.includes("elsewhere")))
    await v2.api("DELETE", `/api/session/${data.id}`)
    return JSON.stringify(await eventsOf(host, marks, () => host.turn())).includes(data.id)
  })
  expect(heard).toBe(false)
})

test("`server.instance.disposed` is the last event, and its handlers finish before `dispose`", async () => {
  await v2.stop()
  const disposed = { type: "server.instance.disposed", properties: { directory: v2.directory } }
  expect(v2.marks().slice(-2)).toMatchObject([disposed, { type: "dispose" }])
})
