import { OTHER, RENAMED_TOOLS } from "../contract/names.ts"
import type { Generation } from "../contract/generation.ts"
import { toolsInto } from "../translate/tools.ts"
import type { ModelRequest } from "./chat.ts"

export interface ToolStep {
  /** A built-in tool may have its name and arguments from either OpenCode. */
  tool: string
  args?: Record<string, unknown>
  /** Sends the name and the arguments exactly as written. */
  raw?: boolean
}

/** One answer of the scripted model. It ends the turn unless it calls a tool. */
export interface Answer extends Partial<ToolStep> {
  text?: string
  /** Several calls in one answer. */
  calls?: ToolStep[]
  /** The input tokens to report. The context holds 100,000, so 99,000 forces a compaction. */
  tokens?: number
  /** Fails the request instead, with status 400 unless given. */
  error?: string | { status: number; message: string }
}

/** A string is a text answer. A function answers once it has seen the request, and may take its time. */
export type Step = string | Answer | ((request: ModelRequest) => string | Answer | Promise<string | Answer>)

export interface ModelCall {
  id: string
  tool: string
  args: Record<string, unknown>
}

export interface Reply {
  text: string
  calls: ModelCall[]
  tokens: number
  error?: { status: number; message: string }
}

export const PROVIDER = "scripted"
export const PROVIDER_PACKAGE = "@ai-sdk/openai-compatible"
export const LIMIT = { context: 100_000, output: 4000 }

// OpenCode 2 refuses a summary without its headings.
const SUMMARY = ["Objective", "Important Details", "Work State", "Next Move", "Relevant Files"]
  .map((heading) => `## ${heading}\n- scripted summary`)
  .join("\n")

function inVocabulary(as: Generation, { tool, args = {}, raw }: ToolStep): Omit<ModelCall, "id"> {
  if (raw) return { tool, args }
  const name = toolsInto[as].name(tool)
  const renamed = RENAMED_TOOLS.find((entry) => entry[as] === name)?.args ?? []
  const key = (given: string): string => renamed.find((pair) => pair[OTHER[as]] === given)?.[as] ?? given
  return { tool: name, args: Object.fromEntries(Object.entries(args).map(([given, value]) => [key(given), value])) }
}

/** Plays scripts in place of a model, and keeps what it was asked and what it said. */
export class ScriptedModel {
  readonly requests: ModelRequest[] = []
  readonly replies = new Map<ModelRequest, Reply>()
  /** The steps left, by session. */
  readonly bySession = new Map<string | undefined, Step[]>()
  /** The steps left for other sessions, by a word of their prompt. */
  readonly byWord = new Map<string, Step[]>()
  readonly id: string
  readonly #as: Generation
  #calls = 0

  constructor(as: Generation, id = "model") {
    this.id = id
    this.#as = as
  }

  #next({ kind, session, user }: ModelRequest): Step {
    if (kind !== "turn") return kind === "title" ? "Scripted title" : SUMMARY
    const byWord = [...this.byWord].find(([word, steps]) => steps.length > 0 && user.at(-1)?.includes(word))
    return this.bySession.get(session)?.shift() ?? byWord?.[1].shift() ?? "done"
  }

  async answer(request: ModelRequest): Promise<Reply> {
    this.requests.push(request)
    const step = this.#next(request)
    const given = typeof step === "function" ? await step(request) : step
    const {
      text = "",
      tool,
      calls = [],
      tokens = 10,
      error,
      ...call
    } = typeof given === "string" ? ({ text: given } as Answer) : given
    const reply: Reply = {
      text,
      tokens,
      error: typeof error === "string" ? { status: 400, message: error } : error,
      calls: (tool ? [{ ...call, tool }, ...calls] : calls).map((each) => ({
        id: `call_${++this.#calls}`,
        ...inVocabulary(this.#as, each),
      })),
    }
    this.replies.set(request, reply)
    return reply
  }
}
