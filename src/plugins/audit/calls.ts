import { RecentMap } from "../../contract/recent.ts"
import type * as V2 from "../../contract/v2.ts"
import { type ProjectEvent, watchProjectEvents } from "../../portable/project-events.ts"
import { whenRefused } from "../refusals.ts"
import { unseenCalls } from "./code-mode.ts"
import { type Ending, endingOfEvent, endingOfHook, INTERRUPTED } from "./endings.ts"
import { type Entry, FORMAT_VERSION } from "./format.ts"

interface Place {
  sessionID: string
  id: string
}
interface Attempt extends Place {
  tool: string
  agent: string
  input: unknown
  time: number
  clock: number
}
/** What is known of one call by the model. Code mode makes further attempts under the same id. */
interface Call {
  seen: Attempt[]
  running: Attempt[]
  announced?: Attempt
  logged?: boolean
}

const EVENTS = [
  "session.step.started",
  "session.tool.input.started",
  "session.tool.called",
  "session.tool.success",
  "session.tool.failed",
  "session.execution.interrupted",
  "session.execution.failed",
] as const
const REMEMBERED = 1000

/**
 * Reports each tool call once, when it ends. One that ran ends in `execute.after`, before its result goes anywhere.
 * One that a plugin or the user stopped reaches no such hook, and ends with its event.
 */
export async function watchCalls(
  ctx: V2.Context,
  onEntry: (entry: Entry) => void,
  onError: (error: unknown) => void,
): Promise<() => void> {
  const calls = new RecentMap<string, Call>(REMEMBERED)
  // Whatever is heard of these from now on comes late.
  const closed = new RecentMap<string, true>(REMEMBERED)
  const agents = new RecentMap<string, string>(REMEMBERED)
  const keyOf = (messageID: string, id: string): string => `${messageID} ${id}`

  function callAt(key: string): Call {
    const call = calls.get(key) ?? { seen: [], running: [] }
    calls.set(key, call)
    return call
  }

  function begin({ sessionID, id }: Place, tool: string, agent: string, input?: unknown): Attempt {
    return { sessionID, id, tool, agent, input, time: Date.now(), clock: performance.now() }
  }

  function end({ sessionID, id, agent, tool, input, time, clock }: Attempt, { outcome, ...more }: Ending): void {
    const durationMs = Math.round(performance.now() - clock)
    const start = { v: FORMAT_VERSION, time: new Date(time).toISOString(), session: sessionID, call: id } as const
    onEntry({ ...start, agent, tool, outcome, durationMs, ...more, input: input ?? null })
  }

  function close(key: string, ending: (attempt: Attempt) => Ending): void {
    const { running, announced, logged } = callAt(key)
    calls.delete(key)
    closed.set(key, true)
    const attempts = running.length > 0 || logged || !announced ? running : [announced]
    for (const attempt of attempts) end(attempt, ending(attempt))
  }

  function onEvent(event: ProjectEvent<(typeof EVENTS)[number]>): void {
    const { sessionID } = event.data
    if (event.type === "session.step.started") return void agents.set(sessionID, event.data.agent)
    if (event.type === "session.execution.interrupted" || event.type === "session.execution.failed") {
      const cutOff = [...calls].filter(([, { announced }]) => announced?.sessionID === sessionID)
      for (const [key] of cutOff) close(key, () => INTERRUPTED)
      return
    }
    const key = keyOf(event.data.assistantMessageID, event.data.id)
    if (closed.has(key)) return
    const call = callAt(key)
    if (event.type === "session.tool.input.started") {
      call.announced = begin(event.data, event.data.name, agents.get(sessionID) ?? "")
    } else if (event.type === "session.tool.called") {
      const { tool = "", agent = "" } = call.announced ?? {}
      call.announced = begin(event.data, tool, agent, event.data.input)
    } else close(key, ({ input }) => endingOfEvent(event, input))
  }

  await ctx.tool.hook("execute.before", (event) => {
    const key = keyOf(event.messageID, event.id)
    const call = callAt(key)
    const attempt = begin(event, event.tool, event.agent, event.input)
    // A provider may use an id again.
    closed.delete(key)
    call.seen.push(attempt)
    call.running.push(attempt)
    whenRefused(event, (error) => {
      call.running = call.running.filter((other) => other !== attempt)
      call.logged = true
      end(attempt, { outcome: "blocked", error })
    })
  })
  await ctx.tool.hook("execute.after", (event) => {
    const key = keyOf(event.messageID, event.id)
    if (closed.has(key)) return
    const call = callAt(key)
    const { tool, input } = event
    // Another plugin may have replaced the input or the tool since this one saw them.
    const likely = [(it: Attempt) => it.input === input, (it: Attempt) => it.tool === tool]
    const index = likely.map((test) => call.running.findLastIndex(test)).find((found) => found >= 0) ?? -1
    const [attempt = begin(event, tool, event.agent)] = call.running.splice(index, 1)
    if (tool === "execute") {
      for (const inner of call.running.splice(0)) end(inner, { outcome: "blocked" })
      const listed: unknown = event.status === "completed" && event.result.metadata?.toolCalls
      for (const { outcome, ...inner } of unseenCalls(listed, call.seen))
        end({ ...attempt, ...inner, clock: performance.now() }, { outcome })
    }
    call.logged = true
    end({ ...attempt, tool, input }, endingOfHook(event))
  })

  const stop = watchProjectEvents(ctx, { types: EVENTS, onEvent, onError })
  return () => {
    stop()
    for (const key of Array.from(calls.keys())) close(key, () => INTERRUPTED)
  }
}
