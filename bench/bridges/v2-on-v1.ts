import { EventEmitter } from "node:events"
import { bridgeV2OnV1 } from "../../src/bridge/v2-on-v1/index.ts"
import type * as V1 from "../../src/contract/v1.ts"
import type * as V2 from "../../src/contract/v2.ts"
import { v1Guard, v2Guard } from "./guards.ts"
import { type Rig, strictReporter as reporter } from "./rig.ts"

const time = { created: 1, updated: 1, start: 1, end: 2 }
const model = { providerID: "p", modelID: "m" }

/** As little of OpenCode 1 as the hooks need, so that only the plugin's side is timed. */
const input = {
  directory: "/project",
  worktree: "/project",
  project: { id: "p" },
  client: {
    _client: { request: async ({ url }: { url: string }) => ({ data: url.startsWith("/session/") ? {} : [] }) },
  },
} as unknown as V1.Input

async function bridged(setup: V2.Plugin["setup"]): Promise<V1.Hooks> {
  const { hooks } = await bridgeV2OnV1(input, [{ name: "bench", file: "", definition: { id: "bench", setup } }], {
    reporter,
  })
  await hooks.config?.({})
  return hooks
}

const readPart = (sessionID: string, index: number, status: string): object => ({
  id: `prt_${index}`,
  sessionID,
  messageID: `msg_${index}`,
  type: "tool",
  tool: "read",
  callID: `call_${index}`,
  state: { status, input: { filePath: `src/${index}.ts` }, output: "some output\n".repeat(50), metadata: {}, time },
})

/** OpenCode 1 also sends each of the call's stages to every `event` hook. */
function caller(hooks: V1.Hooks): () => Promise<void> {
  const stages = ["pending", "running", "completed"].map((status) => ({
    event: { type: "message.part.updated", properties: { part: readPart("ses_1", 1, status) } } as never,
  }))
  return async () => {
    const call = { tool: "read", sessionID: "ses_1", callID: "call_1" }
    const args = { filePath: "/project/src/a.txt" }
    await hooks["tool.execute.before"]?.(call, { args })
    const result = { title: "a.txt", output: "a zebra\n".repeat(100), metadata: { truncated: false } }
    await hooks["tool.execute.after"]?.({ ...call, args }, result)
    for (const stage of stages) void hooks.event?.(stage)
  }
}

function eventsOfTurn(index: number): [string, object][] {
  const sessionID = `ses_${index}`
  const session = { id: sessionID, title: "A session", directory: input.directory, time }
  const answer = { id: `msg_${index}`, sessionID, role: "assistant", agent: "build", ...model, time }
  return [
    ["session.created", { info: session }],
    ["session.status", { sessionID, status: { type: "busy" } }],
    ["message.updated", { info: answer }],
    ["message.part.updated", { part: readPart(sessionID, index, "running") }],
    ["message.part.updated", { part: readPart(sessionID, index, "completed") }],
    ["message.updated", { info: { ...answer, time: { ...time, completed: 2 } } }],
    ["session.status", { sessionID, status: { type: "idle" } }],
    ["session.deleted", { info: session }],
  ]
}

export default async function setUp(): Promise<Rig> {
  const guarded = await bridged(v2Guard)
  const ported = await v1Guard(input)
  const pruning = await bridged(async (ctx) => {
    await ctx.session.hook("context", ({ messages }) => {
      for (const part of messages.slice(0, -10).flatMap(({ content }): readonly { type: string }[] => content)) {
        if (part.type === "tool-result") Object.assign(part, { result: { type: "text", value: "pruned" } })
      }
    })
  })
  const closed = new EventEmitter()
  const listening = await bridged((ctx) => {
    void (async () => {
      for await (const { type } of ctx.event.subscribe()) closed.emit(type)
    })()
  })

  return {
    bridgedCall: caller(guarded),
    portedCall: caller(ported),
    registered: Object.entries(guarded).flatMap(([name, hook]) => (typeof hook === "function" ? name : [])),
    // A failed call is known only from an event, and its edited error must reach the next request.
    needed: [...Object.keys(ported), "event", "experimental.chat.messages.transform", "config", "dispose"],
    request(length) {
      const info = { sessionID: "ses_1", agent: "build", model, time }
      const asked = { info: { ...info, id: "msg_u", role: "user" }, parts: [{ type: "text", text: "hi" }] }
      const answers = Array.from({ length: length - 1 }, (_, index) => ({
        info: { ...info, id: `msg_${index}`, role: "assistant" },
        parts: [readPart("ses_1", index, "completed")],
      }))
      return async () =>
        pruning["experimental.chat.messages.transform"]?.({}, { messages: [asked, ...answers] as never })
    },
    turn(index) {
      for (const [type, properties] of eventsOfTurn(index))
        void listening.event?.({ event: { type, properties } as never })
      return new Promise((resolve) => closed.once("session.deleted", resolve))
    },
  }
}
