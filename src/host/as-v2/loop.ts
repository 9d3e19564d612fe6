import { setImmediate as nextTick } from "node:timers/promises"
import type { SessionInboxInfo, SessionMessageInfo } from "@opencode/client"
import { newID } from "../../translate/ids.ts"
import { defined } from "../../translate/records.ts"
import { findAgent } from "../agents.ts"
import { Declined } from "../permissions.ts"
import { failureOf, isFull, SUMMARY_PROMPT, userMessage } from "../request.ts"
import type { Delegation } from "../tools/tool.ts"
import { tokensOf } from "../world.ts"
import type { V2Host } from "./host.ts"
import { askModel, type Draft, draftRequest, modelOf } from "./request.ts"
import type { Session } from "./sessions.ts"
import { countUsage, step } from "./step.ts"

export interface Input {
  sessionID: string
  id?: string
  text?: string
  metadata?: Record<string, unknown>
  delivery?: string
  /** `false` leaves the input in the inbox until something else starts a turn. */
  resume?: boolean
}

async function compact(host: V2Host, session: Session, reason: "auto" | "manual", signal: AbortSignal): Promise<void> {
  const sessionID = session.info.id
  host.publish("session.compaction.started", { sessionID, reason })
  const { draft } = await draftRequest(host, session, "session.compaction")
  const asking = { ...draft, messages: [...draft.messages, userMessage(SUMMARY_PROMPT)] }
  const summary =
    (draft.result as { summary?: string } | undefined)?.summary ??
    (await askModel(host, session, "compaction", asking, signal)).text
  const outcome = { reason, model: modelOf(host), cost: 0, tokens: tokensOf(10) }
  session.messages = [
    {
      id: newID("msg"),
      type: "compaction",
      status: "completed",
      summary,
      time: { created: Date.now() },
      ...outcome,
    } as SessionMessageInfo,
  ]
  countUsage(host, session, outcome.tokens.input)
  host.publish("session.compaction.ended", { sessionID, text: summary, ...outcome })
}

async function nameSession(host: V2Host, session: Session, signal: AbortSignal): Promise<void> {
  const { id: sessionID, title, parentID } = session.info
  const first = session.messages.find((message) => message.type === "user")
  if (title !== undefined || parentID || !first) return
  const system = [{ type: "text" as const, text: host.runtime.catalogs.get("agent").agents.get("title")?.system ?? "" }]
  const draft = await host.runtime.trigger<Draft>("session.title", {
    sessionID,
    model: modelOf(host),
    system,
    messages: [userMessage(first.text)],
    options: {},
  })
  const named = (draft.result as string | undefined) ?? (await askModel(host, session, "title", draft, signal)).text
  host.sessions.change(sessionID, "session.renamed", { title: named })
}

/** Moves inputs into the conversation, and returns whether one of them wants an answer. */
async function deliver(host: V2Host, session: Session, midTurn: boolean, signal: AbortSignal): Promise<boolean> {
  const due = session.inbox.filter(({ delivery }) => !midTurn || delivery !== "queue")
  session.inbox = session.inbox.filter((item) => !due.includes(item))
  session.woken &&= session.inbox.length > 0
  for (const { id, type, payload, time } of due) {
    host.publish("session.inbox.delivered", { sessionID: session.info.id, inboxID: id })
    if (type === "compaction") await compact(host, session, "manual", signal)
    else session.messages.push({ id, type, time, ...payload } as SessionMessageInfo)
  }
  return due.some(({ type }) => type !== "compaction")
}

async function work(host: V2Host, session: Session, signal: AbortSignal): Promise<void> {
  for (let calling = false; calling || session.woken; await nextTick()) {
    if (!(await deliver(host, session, calling, signal)) && !calling) continue
    // As on OpenCode 2, a failure to name the session does not end the turn.
    await nameSession(host, session, signal).catch(() => {})
    const last = session.messages.findLast((message) => message.type === "assistant")
    if (isFull(last?.tokens?.input ?? 0)) await compact(host, session, "auto", signal)
    calling = (await step(host, session, signal)).finish === "tool-calls"
    if (!calling && !session.woken)
      await host.runtime.trigger("session.experimental.idle", { sessionID: session.info.id, background: [] })
  }
}

async function execute(host: V2Host, session: Session, signal: AbortSignal): Promise<void> {
  const { info } = session
  info.time.busy = Date.now()
  host.publish("session.execution.started", { sessionID: info.id })
  const [outcome, details] = await work(host, session, signal).then(
    () => ["succeeded", {}] as const,
    (error: unknown) => {
      session.woken = false
      return signal.aborted || error instanceof Declined
        ? (["interrupted", { reason: "user" }] as const)
        : (["failed", { error: failureOf(error, signal) }] as const)
    },
  )
  Object.assign(info, { outcome }).time.idle = Date.now()
  session.messages.push({
    id: newID("msg"),
    type: "idle",
    outcome,
    time: { created: Date.now() },
    ...details,
  } as SessionMessageInfo)
  host.publish(`session.execution.${outcome}`, { sessionID: info.id, ...details })
}

/** Puts an input into the session's inbox, and starts a turn without waiting for it. */
export function enqueue(host: V2Host, type: SessionInboxInfo["type"], input: Input): SessionInboxInfo {
  const { sessionID, id = newID("msg"), delivery = "steer", resume = true, ...rest } = input
  const session = host.sessions.get(sessionID)
  const item = { type, payload: defined(rest), delivery }
  const queued = { id, sessionID, time: { created: Date.now() }, ...item } as SessionInboxInfo
  session.inbox.push(queued)
  session.woken ||= resume
  host.publish("session.inbox.enqueued", { inboxID: id, sessionID, item })
  void host.world.activity.run(
    sessionID,
    () => session.woken,
    (signal) => execute(host, session, signal),
  )
  return queued
}

export async function prompt(
  host: V2Host,
  { sessionID, id = newID("msg"), metadata, delivery = "steer", resume, ...given }: Input,
): Promise<SessionInboxInfo> {
  host.sessions.get(sessionID)
  const event = await host.runtime.trigger("session.prompt", {
    sessionID,
    messageID: id,
    prompt: structuredClone(defined(given)),
    metadata,
    delivery,
  })
  return enqueue(host, "user", {
    ...event.prompt,
    sessionID,
    id,
    metadata: event.metadata,
    delivery: event.delivery,
    resume,
  })
}

export async function delegate(
  host: V2Host,
  parentID: string,
  task: Delegation,
  signal: AbortSignal,
): Promise<{ id: string; text: string }> {
  const agent = findAgent(host.runtime.catalogs.get("agent").agents, task.agent).id
  const id = task.sessionID ?? host.sessions.create({ parentID, agent, title: task.description }).id
  signal.addEventListener("abort", () => host.world.activity.interrupt(id))
  await prompt(host, { sessionID: id, text: `You are a subagent spawned by another session.\n${task.prompt}` })
  await host.world.activity.wait(id)
  const answer = host.sessions.get(id).messages.findLast((message) => message.type === "assistant")
  return { id, text: answer?.content.findLast((item) => item.type === "text")?.text ?? "" }
}
