// The hooks on a whole request: `context`, `generate` and `title`. `compaction` shares their system prompt and options.
import { RecentMap } from "../../contract/recent.ts"
import { causeOf } from "../../contract/reporter.ts"
import type * as V1 from "../../contract/v1.ts"
import { modelOf } from "../../translate/history-to-v2.ts"
import type { V1Message } from "../../translate/messages.ts"
import { merged } from "../../translate/records.ts"
import { step } from "./api.ts"
import type { Bridge } from "./bridge.ts"
import { MessageView } from "./messages.ts"
import { type Draft, draftRequest, type RequestInput } from "./request-draft.ts"
import { toolViews } from "./request-tools.ts"
import { SESSIONS_KEPT } from "./sessions.ts"
import { hideTools, type Tools } from "./tools.ts"

export type Kind = "primary" | "compaction" | "title" | "generate"
type Params = Parameters<NonNullable<V1.Hooks["chat.params"]>>[1]

export interface Requests {
  /** Runs a hook, and keeps what it made for the rest of the request. */
  draft(sessionID: string, kind: Kind, input: RequestInput): Promise<Draft>
  drafted(sessionID: string, kind: Kind): Draft | undefined
  kindOf(sessionID: string, agent: string): Kind
  /** The sessions whose next messages are to be summarised rather than answered, each with its summary's prompt. */
  compacting: Map<string, { context: string[]; prompt?: string }>
}

const GENERATION = { temperature: "temperature", topP: "topP", topK: "topK", maxTokens: "maxOutputTokens" } as const
/** OpenCode 1 has no setting for these. OpenAI-compatible providers take them as options, under these names. */
const AS_OPTION: Record<string, string> = { frequencyPenalty: "frequency_penalty", presencePenalty: "presence_penalty" }

function applyOptions(options: Draft["options"], params: Params): void {
  for (const [key, value] of Object.entries(options)) {
    if (key in GENERATION) params[GENERATION[key as keyof typeof GENERATION]] = value as number
    else Object.assign(params.options, merged(params.options, { [AS_OPTION[key] ?? key]: value }))
  }
}

export function bridgeRequest(bridge: Bridge, tools: Tools): Requests {
  const { runtime, sessions, names } = bridge
  const drafts = new RecentMap<string, Draft & { systemKey: string }>(SESSIONS_KEPT)
  const lastSystems = new RecentMap<string, string>(SESSIONS_KEPT)
  const compacting: Requests["compacting"] = new Map()
  const toolsFor = toolViews(bridge, tools)
  const needed = bridge.uses("session.context", "session.generate", "session.compaction", "session.title")
  const drafted = (sessionID: string, kind: Kind): (Draft & { systemKey: string }) | undefined =>
    drafts.get(`${sessionID} ${kind}`)

  function kindOf(sessionID: string, agent: string): Kind {
    if (agent === "title" || agent === "compaction") return agent
    return sessions.generating.has(sessionID) ? "generate" : "primary"
  }

  async function draft(sessionID: string, kind: Kind, input: RequestInput, actual?: string): Promise<Draft> {
    const systemKey = JSON.stringify([kind, input.about.agent, input.about.model])
    const made = await draftRequest(runtime, input, actual ?? lastSystems.get(systemKey) ?? "").catch((error) => {
      if (kind !== "title") bridge.failures.ofTurn.set(sessionID, causeOf(error))
      throw error
    })
    drafts.set(`${sessionID} ${kind}`, { ...made, systemKey })
    return made
  }

  bridge.on("experimental.chat.messages.transform", needed, async (_, output) => {
    const user = output.messages.findLast(({ info }) => info.role === "user")?.info as V1.UserMessage | undefined
    if (!user || compacting.has(user.sessionID)) return
    const { sessionID, agent } = user
    const kind = kindOf(sessionID, agent)
    const hook = kind === "generate" ? "session.generate" : "session.context"
    if (!runtime.hooks.has(hook)) return void drafts.delete(`${sessionID} ${kind}`)
    const about = { sessionID: sessions.generating.get(sessionID) ?? sessionID, agent, model: modelOf(user.model) }
    const messages = new MessageView(output.messages as V1Message[], names)
    await draft(sessionID, kind, { hook, about, messages, tools: await toolsFor(sessionID, agent, about.model) })
    messages.writeBack(user)
  })

  // A title is asked for beside the session's first request, and only its prompt tells the two apart.
  async function agentWith(system: string): Promise<string> {
    const special = (await sessions.agents()).filter(({ name }) => name === "title" || name === "compaction")
    return special.find(({ prompt }) => prompt && system.startsWith(prompt))?.name ?? ""
  }

  bridge.on("experimental.chat.system.transform", needed, async ({ sessionID, model }, { system }) => {
    if (!sessionID) return
    const actual = system[0] ?? ""
    const kind = kindOf(sessionID, await agentWith(actual))
    if (kind === "title" && runtime.hooks.has("session.title")) {
      const stored = await bridge.api<V1Message[]>("GET", `/session/${step(sessionID)}/message`)
      const about = { sessionID, model: { providerID: model.providerID, id: model.id } }
      const messages = new MessageView(
        stored.filter(({ info }) => info.role === "user"),
        names,
      )
      await draft(sessionID, kind, { hook: "session.title", about, messages }, actual)
    }
    const made = drafted(sessionID, kind)
    if (!made) return
    lastSystems.set(made.systemKey, actual)
    const parts = (await made.systemFor(actual)).filter(Boolean)
    // OpenCode 2 sends these providers one system message, and the chat templates of some models allow no more.
    const joined = model.api.npm === "@ai-sdk/openai-compatible" && parts.length > 1
    system.splice(0, 1, ...(joined ? [parts.join("\n")] : parts))
  })

  bridge.on("chat.params", needed, async ({ sessionID, agent, message }, params) => {
    const kind = kindOf(sessionID, agent)
    const made = drafted(sessionID, kind)
    if (!made) return
    if (kind === "title") drafts.delete(`${sessionID} ${kind}`)
    if (kind === "title" && typeof made.result === "string") {
      await bridge.api("PATCH", `/session/${step(sessionID)}`, { body: { title: made.result } })
      throw new Error("A plugin has named the session, so the model is not asked to")
    }
    applyOptions(made.options, params)
    hideTools(message, made.tools?.changes().removed ?? [])
  })

  bridge.onEvents(needed, {
    "session.idle"({ sessionID }) {
      // Another plugin may have failed a compaction halfway, and the next request must not pass for it.
      compacting.delete(sessionID)
      for (const kind of ["primary", "compaction", "generate"]) drafts.delete(`${sessionID} ${kind}`)
    },
  })

  return { draft, drafted, kindOf, compacting }
}
