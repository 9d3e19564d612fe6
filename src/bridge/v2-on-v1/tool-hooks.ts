// `execute.before` and `execute.after`.
import { isRecord } from "../../contract/record.ts"
import { causeOf } from "../../contract/reporter.ts"
import type * as V1 from "../../contract/v1.ts"
import { contentOf, resultToV1, type V2Result } from "../../translate/results.ts"
import { repairedInput } from "../../v2/input-repair.ts"
import { runTool, toolError } from "../../v2/run-tool.ts"
import { step } from "./api.ts"
import type { Bridge } from "./bridge.ts"
import { callKey } from "./failures.ts"
import type { Speaker } from "./sessions.ts"
import { isHostTool, type ToolNames, withArgumentsOf } from "./tool-names.ts"
import { builtinOutput, type HostResult, readResult, writeResult } from "./tool-results.ts"
import type { Tools } from "./tools.ts"
import { detachedContext, runOriginal, startWrapper, type Wrapping } from "./wrapped-tools.ts"

type Call = Speaker & { tool: string; id: string; input: unknown }
type Outcome = { status: "completed"; result: V2Result } | { status: "error"; error: unknown }

const BEFORE = "tool.execute.before"
const AFTER = "tool.execute.after"
/** OpenCode 2 ends the step at these, without its after hook. */
const ENDS_THE_STEP =
  /^(The user rejected permission to use this specific tool call\.$|The user dismissed this question|Tool execution aborted$)/

/** OpenCode 1's shell tool needs a description, which OpenCode 2 has no place for. It stays out of the hooks' sight. */
async function inputOf(names: ToolNames, tool: string, args: Record<string, unknown>): Promise<unknown> {
  const own = names.pluginTool(names.intoV2.name(tool))
  if (own) return repairedInput(own, withArgumentsOf(own, args))
  if (tool !== "bash") return names.intoV2.args(tool, args)
  const { description: _, ...input } = args
  return input
}

function replaceInPlace(args: Record<string, unknown>, edited: unknown, tool: string): void {
  if (edited === args) return
  if (!isRecord(edited)) throw toolError(`A hook replaced the input of "${tool}" with something that is no object`)
  for (const key of Object.keys(args))
    if (!(key in edited) && !(tool === "shell" && key === "description")) delete args[key]
  Object.assign(args, edited)
}

const outcomeOf = (running: Promise<V2Result>): Promise<Outcome> =>
  running.then(
    (result) => ({ status: "completed", result: { ...result, content: contentOf(result) } }),
    (error) => ({ status: "error", error: toolError(causeOf(error)) }),
  )

const textOf = (outcome?: Outcome): string =>
  outcome?.status === "completed" ? resultToV1(outcome.result).output : causeOf(outcome?.error)

export function bridgeToolHooks(bridge: Bridge, tools: Tools): void {
  const { runtime, names, sessions, failures } = bridge
  const open = new Map<string, { call: Call; wrapping?: Wrapping }>()
  const hooked = bridge.uses(BEFORE, AFTER)
  const transformed = (): boolean => runtime.catalogs.users("tool").length > 0
  const followsCalls = (): boolean => runtime.hooks.has(AFTER) || transformed()

  /** OpenCode 1 would run the tool that the model named. That is stopped, with the other tool's answer as the reason. */
  async function redirected(call: Call, from: string): Promise<string> {
    const target = names.pluginTool(call.tool)
    if (!target || (await tools.hidden(call.sessionID, call.agent)).includes(target.id)) {
      const cause = `OpenCode 1 cannot turn a call of "${from}" into one of "${call.tool}", so the call is stopped`
      bridge.report(runtime.hooks.users(BEFORE), cause)
      return cause
    }
    const outcome = await outcomeOf(runTool(target, call.input, detachedContext(call)))
    return textOf(await runtime.trigger(AFTER, { ...call, ...outcome }))
  }

  bridge.on(
    BEFORE,
    () => hooked() || transformed(),
    async (input, { args }) => {
      const tool = names.intoV2.name(input.tool)
      const call: Call = {
        tool,
        ...sessions.speaker(input.sessionID),
        id: input.callID,
        input: await inputOf(names, input.tool, args),
      }
      await runtime.trigger(BEFORE, call)
      if (call.tool !== tool) throw toolError(await redirected(call, tool))
      const entry = runtime.catalogs.get("tool").get(tool)
      const wrapping =
        entry && isHostTool(entry) && entry.execute !== runOriginal
          ? await startWrapper(entry, call.input, call)
          : undefined
      replaceInPlace(args, names.intoV1.args(tool, wrapping ? wrapping.input : call.input), tool)
      if (wrapping || runtime.hooks.has(AFTER)) open.set(callKey(input), { call, wrapping })
    },
  )

  /** Takes the outcome of an open call through its wrapper and the after hooks. */
  async function close(key: string, outcome: (call: Call) => Outcome): Promise<Outcome | undefined> {
    const { call, wrapping } = open.get(key) ?? {}
    if (!call) return undefined
    open.delete(key)
    const own = outcome(call)
    const wrapped = wrapping?.finish(own.status === "error" ? Promise.reject(own.error) : Promise.resolve(own.result))
    return runtime.trigger(AFTER, { ...call, ...(wrapped ? await outcomeOf(wrapped) : own) })
  }

  bridge.on(AFTER, followsCalls, async (input, output: HostResult | undefined) => {
    const outcome = await close(callKey(input), (call) => {
      // A command's subtask is the one call whose failure reaches this hook.
      if (!output) return { status: "error", error: toolError("Tool execution failed") }
      const kept = tools.results.get(input.args)
      const value = kept ? kept.output : builtinOutput(call.tool, call.input, output, bridge.input.directory)
      return { status: "completed", result: { ...readResult(output), ...(value !== undefined && { output: value }) } }
    })
    if (!outcome || !output) return
    if (outcome.status === "error") throw outcome.error
    writeResult(output, outcome.result, sessions.speaker(input.sessionID))
  })

  /** Gives the text that the model is to get. */
  async function failed(part: V1.ToolPart, message: string): Promise<string> {
    const text = await close(callKey(part), () => ({ status: "error", error: failures.errorOf(part, message) })).then(
      textOf,
      causeOf,
    )
    if (text === message) return text
    const route = `/session/${step(part.sessionID)}/message/${step(part.messageID)}/part/${step(part.id)}`
    await bridge.background("Storing a tool's error", () =>
      bridge.api("PATCH", route, { body: { ...part, state: { ...part.state, error: text } } }),
    )
    return text
  }

  // OpenCode 1 skips its after hook for a failed call, so the failure is taken from the event.
  bridge.onEvents(() => hooked() || transformed(), {
    "message.part.updated"({ part }) {
      if (part.type !== "tool" || part.state.status !== "error" || !open.has(callKey(part))) return
      if (ENDS_THE_STEP.test(part.state.error)) open.delete(callKey(part))
      else failures.reviewed.set(part.id, bridge.track(failed(part, part.state.error)))
    },
    "session.idle": ({ sessionID }) => {
      for (const [key, { call }] of open) if (call.sessionID === sessionID) open.delete(key)
    },
  })
  // The next request waits for those hooks, and has read the error from before they ran.
  bridge.on("experimental.chat.messages.transform", followsCalls, async (_, { messages }) => {
    for (const part of messages.findLast(({ info }) => info.role === "assistant")?.parts ?? []) {
      const text = await failures.reviewed.get(part.id)
      if (text !== undefined && part.type === "tool" && part.state.status === "error") part.state.error = text
    }
  })
}
