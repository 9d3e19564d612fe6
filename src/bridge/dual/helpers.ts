// What neither plugin API offers on both OpenCodes.
import type { Context as EffectContext } from "@opencode/plugin/effect/plugin"
import { PROMISE_CONTEXT, REPORTER } from "../../contract/dual.ts"
import { causeOf, type LogLevel, type Reporter, type Toast } from "../../contract/reporter.ts"
import type * as V1 from "../../contract/v1.ts"
import type * as V2 from "../../contract/v2.ts"
import { reporterOnV1 } from "../../portable/on-v1.ts"
import { type Turn, watchTurns } from "../../portable/turns.ts"
import { LINK, type Link } from "./types.ts"

/** What the plugin was started with: OpenCode 2's `ctx`, or OpenCode 1's input. */
export type PluginContext = V2.Context | EffectContext | V1.Input

const promised = (context: PluginContext): V2.Context => Reflect.get(context, PROMISE_CONTEXT) ?? context

function reporterOf(context: PluginContext): Reporter {
  if ("client" in context) return reporterOnV1(context, "plugin")
  const reporter: Reporter | undefined = Reflect.get(promised(context), REPORTER)
  if (!reporter) throw new TypeError("plugspan's helpers need the ctx of a plugin that is wrapped in dual()")
  return reporter
}

/** Writes a line to OpenCode's log. */
export function log(context: PluginContext, level: LogLevel, message: string, extra?: Record<string, unknown>): void {
  reporterOf(context).log(level, message, extra)
}

/** Shows a toast in the TUI. */
export function toast(context: PluginContext, shown: string | (Omit<Toast, "variant"> & Partial<Toast>)): void {
  reporterOf(context).toast({ variant: "info", ...(typeof shown === "string" ? { message: shown } : shown) })
}

/**
 * Tells when a session of this project starts or finishes a turn, fails, or waits for the user. It ends with the
 * plugin, or when the returned function is called.
 */
export function onTurn(context: PluginContext, listener: (turn: Turn) => void | Promise<void>): () => void {
  const reporter = reporterOf(context)
  let stopped = false
  let unwatch: (() => void) | undefined
  function watch(ctx: V2.Context): void {
    const onError = (error: unknown): void => reporter.log("error", `An onTurn listener threw: ${causeOf(error)}`)
    if (!stopped) unwatch = watchTurns(ctx, listener, onError)
  }

  const link: Link = "client" in context ? (Reflect.get(context, LINK) ?? {}) : { ctx: promised(context) }
  if (link.ctx) watch(link.ctx)
  else if (link.companions) {
    const watcher = { name: "onTurn", file: import.meta.url, definition: { id: "plugspan.turns", setup: watch } }
    const started = import("../v2-on-v1/index.ts").then(({ bridgeV2OnV1 }) =>
      bridgeV2OnV1(context as V1.Input, [watcher], { reporter }),
    )
    link.companions.push(started.then(({ hooks }) => hooks))
  } else
    throw new TypeError(
      "Call onTurn with the input of a plugin that is wrapped in dual(), before the plugin returns its hooks",
    )

  return () => {
    stopped = true
    unwatch?.()
  }
}
