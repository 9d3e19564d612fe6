// A plugin may wrap the `execute` of a built-in tool. OpenCode 1 runs that tool itself, between its two hooks, so the
// wrapper starts in the first, waits in its call of the original, and goes on in the second.
import { contentOf, contentToV1, type V2Result } from "../../translate/results.ts"
import { toolError } from "../../v2/run-tool.ts"
import type { Tool, ToolContext } from "../../v2/tool-editor.ts"

const ORIGINAL = Symbol("original")
type WrappingContext = ToolContext & { [ORIGINAL]?: (input: unknown) => Promise<V2Result> }

/** The `execute` that transforms find on a built-in tool. */
export async function runOriginal(input: unknown, context: WrappingContext): Promise<V2Result> {
  const original = context[ORIGINAL]
  if (!original) throw toolError("On OpenCode 1, a built-in tool runs only inside the model's own call of it")
  return original(input)
}

type Call = Omit<ToolContext, "signal" | "progress">

/** The context of a tool that runs inside a hook, where OpenCode 1 has neither a signal nor a place for progress. */
export const detachedContext = (call: Call): ToolContext => ({
  ...call,
  signal: new AbortController().signal,
  progress: async () => {},
})

export interface Wrapping {
  /** What the wrapper passed to the original. */
  input: unknown
  /** Hands the wrapper the original's outcome, and gives the wrapper's own. */
  finish(outcome: Promise<V2Result>): Promise<V2Result>
}

/** Runs the wrapper up to its call of the original. If it answers by itself, that answer has to stop the call. */
export function startWrapper(tool: Tool, input: unknown, call: Call): Promise<Wrapping> {
  return new Promise((reached, stopped) => {
    const context: WrappingContext = {
      ...detachedContext(call),
      [ORIGINAL]: (passed) =>
        new Promise((resume) => {
          context[ORIGINAL] = undefined
          reached({ input: passed, finish: (outcome) => (resume(outcome), done) })
        }),
    }
    const done = (async () => (await tool.execute(input, context)) as V2Result)()
    done.then((result) => stopped(toolError(contentToV1(contentOf(result)).output))).catch(stopped)
  })
}
