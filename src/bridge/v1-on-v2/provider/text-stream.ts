import { isRecord } from "../../../contract/record.ts"
import { LineSplitter } from "../../../platform/lines.ts"
import { readFrame, type Reading, type Slot } from "./protocols.ts"

interface SentEvent extends Reading {
  lines: string[]
  frame?: object
}

const DATA = /^data: ?/
/** An empty comment, which keeps OpenCode's wait for the next chunk from running out while text is held back. */
const STILL_THERE = ":\n\n"

const textIn = ([holder, key]: Slot): string => Reflect.get(holder, key)

function parse(lines: string[]): SentEvent {
  const data = lines.flatMap((line) => (DATA.test(line) ? [line.replace(DATA, "")] : [])).join("\n")
  try {
    const frame: unknown = JSON.parse(data)
    return isRecord(frame) ? { lines, frame, ...readFrame(frame) } : { lines }
  } catch {
    return { lines, ends: data === "[DONE]" }
  }
}

function print({ lines, frame }: SentEvent, changed: boolean): string {
  const sent =
    changed && frame ? [...lines.filter((line) => !DATA.test(line)), `data: ${JSON.stringify(frame)}`] : lines
  return `${sent.join("\n")}\n\n`
}

/** Holds each text of a stream of server-sent events back until it is complete, and sends what `rewrite` makes of it. */
export function rewriteTexts(rewrite: (text: string) => Promise<string>): TransformStream<string, string> {
  const splitter = new LineSplitter()
  let lines: string[] = []
  let held: SentEvent[] = []

  async function release(): Promise<string> {
    const events = held
    held = []
    const pieces = events.flatMap((event) => event.pieces ?? [])
    const text = pieces.map(textIn).join("")
    const rewritten = text && (await rewrite(text))
    if (rewritten !== text) {
      for (const [at, [holder, key]] of pieces.entries()) Reflect.set(holder, key, at === 0 ? rewritten : "")
      for (const { repeats = [] } of events)
        for (const [at, [holder, key]] of repeats.entries()) Reflect.set(holder, key, at === 0 ? rewritten : "")
    }
    return events.map((event) => print(event, rewritten !== text)).join("")
  }

  async function take(line: string): Promise<string> {
    if (line) return (lines.push(line), "")
    if (lines.length === 0) return ""
    const event = parse(lines)
    lines = []
    held.push(event)
    const holding = held.length > 1 || event.pieces?.some(textIn)
    return holding && !event.ends ? "" : release()
  }

  return new TransformStream({
    async transform(chunk, controller) {
      let out = ""
      for (const line of splitter.take(chunk)) out += await take(line)
      controller.enqueue(out || STILL_THERE)
    },
    async flush(controller) {
      controller.enqueue((await take(splitter.unfinished)) + (await take("")) + (await release()))
    },
  })
}
