import { createRequire } from "node:module"
import type { Effect as EffectType, Scope } from "effect"
import type * as Adapter from "@opencode/plugin/promise/adapter"
import type { Context as EffectContext } from "@opencode/plugin/effect/plugin"
import type { LogLevel, Reporter } from "../contract/reporter.ts"
import { idleEffect, isStrayStart } from "../contract/stray-start.ts"
import type * as V2 from "../contract/v2.ts"
import { createReporter, type HostReporter } from "./reporter.ts"
import { toastSender } from "./toast-channel.ts"

export type EffectEntry = (ctx: EffectContext) => EffectType.Effect<unknown, never, Scope.Scope>

/** OpenCode 2, before the promise API is built. Building it takes longer than finding out that it is not needed. */
export interface V2Host extends Pick<V2.Context, "location" | "options"> {
  reporter: HostReporter
  connect(): Promise<V2.Context>
}

const LEVELS = { debug: "Debug", info: "Info", warn: "Warn", error: "Error" } as const satisfies Record<
  LogLevel,
  string
>

/** OpenCode 2 supplies some modules. A static import of one would fail on OpenCode 1. */
const supplied = (name: string): unknown => createRequire(import.meta.url)(name)

export const suppliedEffect = (): typeof import("effect") => supplied("effect") as never

/** The `effect` member of an OpenCode 2 plugin that runs `start`. Only an effect plugin can write to OpenCode's log. */
export function effectEntry(id: string, start: (host: V2Host) => Promise<V2.Cleanup | void>): EffectEntry {
  return (host) => {
    if (isStrayStart(host)) return idleEffect(host) as ReturnType<EffectEntry>
    const { Effect } = suppliedEffect()

    return Effect.flatMap(Effect.context<Scope.Scope>(), (context) => {
      let connecting: Promise<V2.Context> | undefined
      const connect = (): Promise<V2.Context> =>
        (connecting ??= new Promise((setup, reject) => {
          const { fromPromise } = supplied("@opencode/plugin/promise/adapter") as typeof Adapter
          Effect.runPromiseWith(context)(fromPromise({ id, setup }).effect(host)).catch(reject)
        }))
      const log: Reporter["log"] = (level, message, extra) =>
        void Effect.runForkWith(context)(Effect.logWithLevel(LEVELS[level])(message, ...(extra ? [extra] : [])))
      const reporter = createReporter({ log, toast: toastSender(connect, log) })
      return Effect.acquireRelease(
        Effect.promise(() => start({ location: host.location, options: host.options, reporter, connect })),
        (cleanup) => Effect.promise(async () => cleanup?.()),
      )
    })
  }
}
