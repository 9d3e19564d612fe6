import { setImmediate as nextTick } from "node:timers/promises"
import { sinceCompaction } from "../../translate/history-to-v2.ts"
import type * as V1 from "../../contract/v1.ts"
import { errorToV1, userInfo } from "../../translate/history.ts"
import { newID } from "../../translate/ids.ts"
import { findAgent } from "../agents.ts"
import { textOf } from "../chat.ts"
import { chatBody, failureOf, isFull, SUMMARY_PROMPT, userMessage } from "../request.ts"
import type { V1Host } from "./host.ts"
import { askModel, describeModel, transformMessages } from "./request.ts"
import { lastUser, type Session, textIn } from "./sessions.ts"
import { answerWith, step } from "./step.ts"

const CONTINUE = "Continue if you have next steps, or stop and ask for clarification if you are unsure how to proceed."

/** A message of the host's own, which no `chat.message` hook sees. */
function addOwnMessage({ sessions }: V1Host, session: Session, part: object): void {
  const info = userInfo(newID("msg"), session.info.id, Date.now(), lastUser(session))
  sessions.add(session, {
    info,
    parts: [{ id: newID("prt"), sessionID: info.sessionID, messageID: info.id, ...part } as V1.Part],
  })
  session.unanswered = true
}

export function requestCompaction(host: V1Host, session: Session, auto: boolean): void {
  addOwnMessage(host, session, { type: "compaction", auto })
}

async function compact(host: V1Host, session: Session, auto: boolean, signal: AbortSignal): Promise<void> {
  const { runtime, world } = host
  const sessionID = session.info.id
  const agent = findAgent(host.agents, "compaction")
  const { context, prompt } = await runtime.trigger(
    "experimental.session.compacting",
    { sessionID },
    { context: [], prompt: undefined as string | undefined },
  )
  const messages = await transformMessages(host, sinceCompaction(session.messages).slice(0, -1))
  const transcript = chatBody({ system: [], messages, tools: [], parameters: {} }, world).messages.map(
    (message) => `[${message.role}]: ${textOf(message)}`,
  )
  const text = (prompt === undefined ? [...transcript, SUMMARY_PROMPT, ...context] : [prompt, ...transcript]).join(
    "\n\n",
  )
  await answerWith({ host, session, agent, signal }, () =>
    askModel(host, session, { kind: "compaction", agent, messages: [userMessage(text)], signal }),
  )

  if (auto) {
    const message = lastUser(session)
    const { provider: info, model } = describeModel(host)
    const input = {
      sessionID,
      agent: message.agent,
      model,
      provider: { source: info.source, info, options: info.options },
      message,
      overflow: false,
    }
    const { enabled } = await runtime.trigger("experimental.compaction.autocontinue", input as never, {
      enabled: true as boolean,
    })
    if (enabled)
      addOwnMessage(host, session, {
        type: "text",
        text: CONTINUE,
        synthetic: true,
        metadata: { compaction_continue: true },
      })
  }
  host.publish("session.compacted", { sessionID })
}

async function nameSession(host: V1Host, session: Session, signal: AbortSignal): Promise<void> {
  const agent = host.agents.get("title")
  if (!agent || !session.info.title.startsWith("New session - ") || session.messages.length > 1) return
  const { text } = await askModel(host, session, {
    kind: "title",
    agent,
    messages: [userMessage(textIn(session.messages[0]))],
    signal,
  })
  host.sessions.update(session.info.id, { title: text })
}

async function work(host: V1Host, session: Session, signal: AbortSignal): Promise<void> {
  // As on OpenCode 1, a failure to name the session does not end the turn.
  await nameSession(host, session, signal).catch(() => {})
  for (let calling = false; calling || session.unanswered; await nextTick()) {
    host.publish("session.status", { sessionID: session.info.id, status: { type: "busy" } })
    session.unanswered = false
    const compaction = session.messages.at(-1)?.parts.find((part) => part.type === "compaction")
    if (compaction) {
      calling = false
      await compact(host, session, compaction.auto, signal)
      continue
    }
    const { answer, declined } = await step(host, session, findAgent(host.agents, lastUser(session).agent), signal)
    if (declined) return
    calling = answer.info.finish === "tool-calls"
    if (isFull(answer.info.tokens.input)) requestCompaction(host, session, true)
  }
}

/** Answers what the session holds, and resolves when it is idle. */
export function runSession(host: V1Host, session: Session): Promise<void> {
  const sessionID = session.info.id
  return host.world.activity.run(
    sessionID,
    () => session.unanswered,
    async (signal) => {
      await work(host, session, signal).catch((error: unknown) => {
        session.unanswered = false
        host.publish("session.error", { sessionID, error: errorToV1(failureOf(error, signal)) })
      })
      host.publish("session.status", { sessionID, status: { type: "idle" } })
      host.publish("session.idle", { sessionID })
    },
  )
}
