import type { HookCall, Tracer } from "../../contract/plugins.ts"
import { causeOf } from "../../contract/reporter.ts"

export interface Change {
  path: string
  before?: unknown
  after?: unknown
}

export interface TracedHook {
  plugin: string
  hook: string
  /** The id of the tool call that it belongs to. */
  call?: string
  /** The type of the event that an `event` hook got. */
  event?: string
  ms: number
  changes: Change[]
  /** What it threw. */
  error?: string
}

const SLOW_MS = 5000

const isContainer = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null

/** A copy of the plain data in a value. */
function snapshot(value: unknown, parents: unknown[] = []): unknown {
  if (!isContainer(value))
    return typeof value === "function" ? undefined : typeof value === "bigint" ? String(value) : value
  if (parents.includes(value)) return undefined
  if (value instanceof Error) return { message: value.message }
  if (Array.isArray(value)) return value.map((item) => snapshot(item, [...parents, value]))
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, snapshot(member, [...parents, value])]))
}

export function changesBetween(before: unknown, after: unknown, path = ""): Change[] {
  if (!isContainer(before) || !isContainer(after)) return Object.is(before, after) ? [] : [{ path, before, after }]
  const step = (key: string): string => (Array.isArray(after) ? `${path}[${key}]` : path ? `${path}.${key}` : key)
  return Object.keys({ ...before, ...after }).flatMap((key) => changesBetween(before[key], after[key], step(key)))
}

function labelsOf({ hook, args: [first] }: HookCall): Pick<TracedHook, "call" | "event"> {
  const { callID, id, source, event } = first as {
    callID?: string
    id?: string
    source?: { id?: string }
    event?: { type: string }
  }
  return { call: callID ?? (hook.startsWith("tool.") ? id : source?.id), event: event?.type }
}

/** Records each hook call: how long it took, what it changed in its last argument, and what it threw. */
export function recordInto(hooks: TracedHook[], runningCall: () => string | undefined): Tracer {
  return async (call, run) => {
    const labels = labelsOf(call)
    // Not all of these say which call they are for.
    if (/^(shell|permission)\./.test(call.hook)) labels.call ??= runningCall()
    const traced: TracedHook = { plugin: call.plugin, hook: call.hook, ...labels, ms: 0, changes: [] }
    const watched = labels.event ? undefined : call.args.at(-1)
    const before = snapshot(watched)
    const began = performance.now()
    const slow = setTimeout(() => console.error(`plugspan: still waiting for ${call.hook} of ${call.plugin}`), SLOW_MS)
    hooks.push(traced)
    try {
      await run()
    } catch (error) {
      traced.error = causeOf(error)
      throw error
    } finally {
      clearTimeout(slow)
      traced.ms = performance.now() - began
      traced.changes = changesBetween(before, snapshot(watched))
    }
  }
}
