import { EventEmitter, on } from "node:events"
import { bridgeV1OnV2 } from "../../src/bridge/v1-on-v2/index.ts"
import type * as V1 from "../../src/contract/v1.ts"
import { v1Guard, v2Guard } from "./guards.ts"
import { type Rig, strictReporter as reporter } from "./rig.ts"

type Hook = (event: object) => unknown

const location = { directory: process.cwd(), project: { id: "p", directory: process.cwd() } }
const model = { providerID: "p", id: "m" }
const time = { created: 1, updated: 1 }

/** As little of OpenCode 2 as the hooks need, so that only the plugin's side is timed. */
class Context {
  hooks = new Map<string, Hook[]>()
  bus = new EventEmitter()
  history: object[] = []
  #domain = (name: string): object => ({
    hook: async (hook: string, callback: Hook) => {
      this.hooks.set(`${name}.${hook}`, [...(this.hooks.get(`${name}.${hook}`) ?? []), callback])
      return { dispose() {} }
    },
  })
  ctx = {
    location,
    app: { version: "2" },
    tool: this.#domain("tool"),
    permission: this.#domain("permission"),
    command: { list: async () => ({ data: [] }), transform: async () => ({ dispose() {} }) },
    storage: { get() {}, remove() {} },
    session: {
      ...this.#domain("session"),
      get: async ({ sessionID }: { sessionID: string }) => ({ id: sessionID, agent: "build", model, location, time }),
      list: async () => ({ data: [] }),
      context: async () => this.history,
    },
    event: { subscribe: () => this.#events() },
  } as never

  async *#events(): AsyncGenerator<object> {
    for await (const [event] of on(this.bus, "event")) yield event
  }

  async trigger(hook: string, event: object): Promise<void> {
    for (const callback of this.hooks.get(hook) ?? []) await callback(event)
  }

  async call(): Promise<void> {
    const call = {
      tool: "read",
      sessionID: "ses_1",
      agent: "build",
      messageID: "msg_1",
      id: "call_1",
      input: { path: "/project/src/a.txt" },
    }
    await this.trigger("tool.execute.before", call)
    const result = { content: [{ type: "text", text: "a zebra\n".repeat(100) }], metadata: { truncated: false } }
    await this.trigger("tool.execute.after", { ...call, status: "completed", result })
  }
}

async function bridged(factory: V1.Factory): Promise<Context> {
  const context = new Context()
  await bridgeV1OnV2(context.ctx, { reporter, readConfig: async () => ({}) }).load([
    { name: "bench", file: "", factories: [factory] },
  ])
  return context
}

function conversation(length: number): { stored: object[]; sent: object[] } {
  const text = "some output\n".repeat(50)
  const steps = Array.from({ length: length / 2 }, (_, index) => {
    const call = { id: `call_${index}`, name: "read" }
    const input = { path: `src/${index}.ts` }
    const state = { status: "completed", input, content: [{ type: "text", text }] }
    return {
      stored: {
        id: `msg_${index}`,
        type: "assistant",
        agent: "build",
        model,
        time,
        finish: "tool-calls",
        content: [{ type: "tool", ...call, state, time }],
      },
      sent: [
        { id: `msg_${index}`, role: "assistant", content: [{ type: "tool-call", ...call, input }] },
        { role: "tool", content: [{ type: "tool-result", ...call, result: { type: "text", value: text } }] },
      ],
    }
  })
  return { stored: steps.map(({ stored }) => stored), sent: steps.flatMap(({ sent }) => sent) }
}

export default async function setUp(): Promise<Rig> {
  const guarded = await bridged(v1Guard)
  const ported = new Context()
  await v2Guard(ported.ctx)
  const pruning = await bridged(async () => ({
    "experimental.chat.messages.transform": async (_, { messages }) => {
      for (const part of messages.slice(0, -10).flatMap(({ parts }) => parts)) {
        if (part.type === "tool" && part.state.status === "completed") part.state.output = "pruned"
      }
    },
  }))
  const closed = new EventEmitter()
  const listening = await bridged(async () => ({ event: async ({ event }) => void closed.emit(event.type) }))

  return {
    bridgedCall: () => guarded.call(),
    portedCall: () => ported.call(),
    registered: [...guarded.hooks.keys()],
    // A guard sees a script's fetch() only through the permission hook.
    needed: [...ported.hooks.keys(), "permission.evaluate"],
    request(length) {
      const { stored, sent } = conversation(length)
      return () => {
        pruning.history = stored
        return pruning.trigger("session.context", { sessionID: "ses_1", agent: "build", model, messages: [...sent] })
      }
    },
    turn(index) {
      const data = {
        sessionID: `ses_${index}`,
        assistantMessageID: `msg_${index}`,
        id: "call",
        name: "read",
        agent: "build",
        model,
        location,
      }
      const details = {
        inboxID: `msg_u${index}`,
        item: { type: "user", payload: { text: "hi" } },
        input: { path: "a" },
        content: [{ type: "text", text: "done" }],
        finish: "stop",
      }
      const types =
        "created inbox.enqueued execution.started step.started tool.input.started tool.called tool.success step.ended execution.succeeded deleted"
      for (const type of types.split(" "))
        listening.bus.emit("event", { type: `session.${type}`, created: 1, data: { ...data, ...details } })
      return new Promise((resolve) => closed.once("session.deleted", resolve))
    },
  }
}
