// OpenCode 2 has one hook for a whole request. OpenCode 1 settles the messages first, and only then shows the system
// prompt. So the hook runs when the messages are known, with the system prompt that this agent had last time.
import type { ModelRef } from "@opencode/client"
import type { V2Runtime } from "../../v2/runtime.ts"
import type { MessageView } from "./messages.ts"
import type { ToolView } from "./request-tools.ts"

interface SystemPart {
  type: "text"
  text: string
}
interface Made {
  system: (SystemPart | string)[]
  options: Record<string, unknown>
  result?: unknown
}

export interface RequestInput {
  hook: string
  about: { sessionID: string; model: ModelRef; agent?: string }
  messages: MessageView
  tools?: ToolView
}

export interface Draft extends Omit<Made, "system"> {
  tools?: ToolView
  /** The hooks' system prompt, given the one that OpenCode 1 turned out to have. */
  systemFor(actual: string): Promise<string[]>
}

const textOf = (part: SystemPart | string): string => (typeof part === "string" ? part : part.text)

function eventFor({ about, messages, tools }: RequestInput, system: SystemPart): Made {
  const lazily = <View extends object>(view: View, key: keyof View): PropertyDescriptor => ({
    enumerable: true,
    get: () => view[key],
    set: (value) => void (view[key] = value),
  })
  const views = { messages: lazily(messages, "messages"), ...(tools && { tools: lazily(tools, "tools") }) }
  return Object.defineProperties({ ...about, system: [system], options: {} }, views)
}

export async function draftRequest(runtime: V2Runtime, input: RequestInput, expected: string): Promise<Draft> {
  let written: string | undefined
  let wasRead = false
  const own: SystemPart = {
    type: "text",
    get text() {
      wasRead ||= written === undefined
      return written ?? expected
    },
    set text(text) {
      written = text
    },
  }
  const { system, options, result } = await runtime.trigger(input.hook, eventFor(input, own))
  const dependsOnIt = wasRead

  async function systemFor(actual: string): Promise<string[]> {
    if (!dependsOnIt || actual === expected)
      return system.map((part) => (part === own ? (written ?? actual) : textOf(part)))
    // A hook went by text that was out of date, so it is asked again. It may add some things only once.
    const unedited = { ...input, messages: input.messages.afresh(), tools: input.tools?.afresh() }
    const again = (await runtime.trigger(input.hook, eventFor(unedited, { type: "text", text: actual }))).system.map(
      textOf,
    )
    const added = system.slice(1).flatMap((part) => (part === own ? [] : textOf(part)))
    return again.length >= system.length ? again : [...again, ...added.filter((text) => !again.includes(text))]
  }
  return { options, result, tools: input.tools, systemFor }
}
