import { createRequire } from "node:module"
import type { Effect as EffectType, Scope } from "effect"
import type { Context as EffectContext } from "@opencode/plugin/effect/plugin"
import { causeOf, type LogLevel, type Reporter } from "../contract/reporter.ts"
import { idleEffect, isStrayStart } from "../contract/stray-start.ts"
import type * as V2 from "../contract/v2.ts"
import { createReporter, type HostReporter } from "./reporter.ts"
import { TOAST_CHANNEL, type SentToast } from "./toast-channel.ts"

export type EffectEntry = (ctx: EffectContext) => EffectType.Effect<unknown, never, Scope.Scope>
export type Start = (ctx: V2.Context, reporter: HostReporter) => Promise<V2.Cleanup | void>

const LEVELS = { debug: "Debug", info: "Info", warn: "Warn", error: "Error" } as const satisfies Record<
  LogLevel,
  string
>
const MISSED_TOASTS = 10

async function toastsThrough(ctx: V2.Context, log: Reporter["log"]): Promise<Reporter["toast"]> {
  let missed: SentToast[] | undefined = []
  const channel = await ctx.rpc.register(TOAST_CHANNEL, {
    missed: async () => {
      const toasts = missed ?? []
      missed = undefined
      return toasts
    },
  })
  return (toast) => {
    const sent = JSON.parse(JSON.stringify({ ...toast, id: crypto.randomUUID() }))
    missed &&= [...missed, sent].slice(-MISSED_TOASTS)
    channel.events.emit("toast", sent).catch((error) => log("warn", `plugspan: no toast: ${causeOf(error)}`))
  }
}

/**
 * The `effect` member of an OpenCode 2 plugin that runs `start` with the promise API. Only an effect plugin can write
 * to OpenCode's log.
 */
export function effectEntry(id: string, start: Start): EffectEntry {
  return (host) => {
    if (isStrayStart(host)) return idleEffect(host) as ReturnType<EffectEntry>
    // OpenCode 2 supplies both modules. A static import would fail on OpenCode 1.
    const supplied = createRequire(import.meta.url)
    const { Effect } = supplied("effect") as typeof import("effect")
    const { fromPromise } = supplied(
      "@opencode/plugin/promise/adapter",
    ) as typeof import("@opencode/plugin/promise/adapter")

    return Effect.flatMap(Effect.context<never>(), (context) => {
      const log: Reporter["log"] = (level, message, extra) =>
        void Effect.runForkWith(context)(Effect.logWithLevel(LEVELS[level])(message, ...(extra ? [extra] : [])))
      const setup = async (ctx: V2.Context): Promise<V2.Cleanup | void> =>
        start(ctx, createReporter({ log, toast: await toastsThrough(ctx, log) }))
      return fromPromise({ id, setup }).effect(host)
    })
  }
}
