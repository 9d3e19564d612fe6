import { type ModelRequest, textOf } from "../host/chat.ts"
import { type HostEvent, payloadOf } from "../host/driver.ts"
import type { Reply } from "../host/model.ts"
import type { Call, Turn } from "./types.ts"

interface Failure {
  message?: string
  name?: string
  data?: { message?: string }
}

/** The members of both generations' events that tell how a turn went. */
interface Payload {
  sessionID?: string
  id?: string
  text?: string
  error?: Failure
  content?: { text?: string }[]
  part?: {
    type: string
    callID?: string
    text?: string
    time?: { end?: number }
    state?: { status: string; output?: string; error?: string }
  }
}

type Result = Pick<Call, "status" | "output">

const reasonOf = (error: Failure | undefined): string =>
  error?.message ?? error?.data?.message ?? error?.name ?? "failed"

function readEvents(
  session: string,
  events: HostEvent[],
): Pick<Turn, "text" | "error"> & { results: Map<unknown, Result> } {
  const results = new Map<unknown, Result>()
  let text = ""
  let error: string | undefined
  for (const event of events) {
    const { part, ...data } = payloadOf(event) as Payload
    if (data.sessionID !== session) continue
    const { status, output = "", error: failure = "" } = part?.state ?? {}
    if (status === "completed" || status === "error") results.set(part?.callID, { status, output: output || failure })
    else if (part?.type === "text" && part.time?.end) text = part.text ?? ""
    else if (event.type === "session.text.ended") text = data.text ?? ""
    else if (event.type === "session.tool.failed")
      results.set(data.id, { status: "error", output: reasonOf(data.error) })
    else if (event.type === "session.tool.success")
      results.set(data.id, {
        status: "completed",
        output: (data.content ?? []).map((item) => item.text ?? "").join("\n"),
      })
    else if (["session.error", "session.execution.failed"].includes(event.type)) error = reasonOf(data.error)
  }
  return { results, text, error }
}

/** Puts a turn together from what the model was asked and the events that the host sent meanwhile. */
export function readTurn(
  seen: Pick<Turn, "session" | "requests" | "events" | "error">,
  replies: ReadonlyMap<ModelRequest, Reply>,
): Turn {
  const own = seen.requests.filter((request) => request.session === seen.session && request.kind !== "title")
  const { results, text, error = seen.error } = readEvents(seen.session, seen.events)
  const calls = own.flatMap((request, index) =>
    (replies.get(request)?.calls ?? []).map((call): Call => {
      const stored = results.get(call.id) ?? { status: "error", output: error ?? "the call did not finish" }
      // Request hooks may still edit a result, so the next request has the last word.
      const sent = own[index + 1]?.body.messages.findLast((message) => message.tool_call_id === call.id)
      return { ...call, status: stored.status, output: sent ? textOf(sent) : stored.output }
    }),
  )
  const turn = { ...seen, calls, text, error, system: own[0]?.system ?? "", tools: own[0]?.tools ?? {} }
  const request = (): ModelRequest => {
    const last = own.at(-1)
    if (!last) throw new Error(`the model was not asked in this turn${error ? `: ${error}` : ""}`)
    return last
  }
  return Object.defineProperty(turn, "request", { get: request }) as Turn
}
