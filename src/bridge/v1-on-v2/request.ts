import type * as V2 from "../../contract/v2.ts"
import type { HookArgs } from "../../v1/runtime.ts"
import type { Bridge } from "./bridge.ts"
import { requestInput } from "./request-input.ts"

type RequestEvent = V2.SessionHooks["title"]
type Input = HookArgs<"chat.params">[0]

async function transformSystem({ runtime }: Bridge, event: RequestEvent, { sessionID, model }: Input): Promise<void> {
  // OpenCode 1 starts with one string, and plugins append to it by index.
  const joined = event.system.map(({ text }) => text).join("\n")
  const { system } = await runtime.trigger(
    "experimental.chat.system.transform",
    { sessionID, model },
    { system: [joined] },
  )
  event.system = system.flatMap((text) =>
    text === joined ? event.system : text ? [{ type: "text" as const, text }] : [],
  )
}

async function setParameters({ runtime }: Bridge, event: RequestEvent, input: Input): Promise<void> {
  const { temperature, topP, topK, maxTokens, ...options } = event.options
  const output = await runtime.trigger("chat.params", input, {
    temperature,
    topP,
    topK,
    maxOutputTokens: maxTokens,
    options,
  } as HookArgs<"chat.params">[1])
  const settings = {
    ...output.options,
    temperature: output.temperature,
    topP: output.topP,
    topK: output.topK,
    maxTokens: output.maxOutputTokens,
  }
  event.options = Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined))
}

export async function bridgeRequest(bridge: Bridge): Promise<void> {
  const { ctx, runtime } = bridge
  // OpenCode 1 makes titles and summaries as agents of those names.
  function agentFor(kind: string, { sessionID, agent = "" }: { sessionID: string; agent?: string }): string {
    if (kind === "generate" && bridge.sessions.memory(sessionID).summarising) return "compaction"
    return kind === "title" || kind === "compaction" ? kind : agent
  }

  for (const kind of ["context", "title", "compaction", "generate"] as const) {
    await ctx.session.hook(kind, async (hookEvent) => {
      const event = hookEvent as RequestEvent & { agent?: string }
      if (event.result) return
      const input = await requestInput(bridge, { ...event, agent: agentFor(kind, event) })
      if (runtime.uses("experimental.chat.system.transform")) await transformSystem(bridge, event, input)
      if (runtime.uses("chat.params")) await setParameters(bridge, event, input)
    })
  }

  if (!runtime.uses("chat.headers")) return
  await ctx.session.hook("model.request", async (event) => {
    const input = await requestInput(bridge, { ...event, agent: agentFor(event.kind, event) })
    const { headers } = await runtime.trigger("chat.headers", input, { headers: {} as Record<string, string> })
    const replaced = new Set(Object.keys(headers).map((name) => name.toLowerCase()))
    const kept = Object.entries(event.headers).filter(([name]) => !replaced.has(name.toLowerCase()))
    const set = Object.entries(headers).flatMap(([name, value]) => (value == null ? [] : [[name, String(value)]]))
    event.headers = Object.fromEntries([...kept, ...set])
  })
}
