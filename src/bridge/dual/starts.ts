import { PROMISE_CONTEXT, REPORTER, WRAPS_SETUP } from "../../contract/dual.ts"
import type { Reporter } from "../../contract/reporter.ts"
import { isStrayStart } from "../../contract/stray-start.ts"
import type * as V2 from "../../contract/v2.ts"
import { type EffectEntry, effectEntry, suppliedEffect } from "../../portable/on-v2.ts"
import type { DualPlugin, EffectPlugin } from "./types.ts"

type Start = (ctx: V2.Context, reporter: Reporter) => ReturnType<V2.Plugin["setup"]>

const withReporter = (id: string, start: Start): EffectEntry =>
  effectEntry(id, async ({ connect, reporter }) =>
    start(Object.assign(await connect(), { [REPORTER]: reporter }), reporter),
  )

/** The `effect` of a plugin that has its own, with a `ctx` that the helpers can use. */
export function effectWithHelpers(definition: EffectPlugin): EffectEntry {
  const own = (ctx: object): ReturnType<EffectEntry> => definition.effect(ctx as never) as never
  return (ctx) => {
    // plugspan's own runtime has done this already.
    if (PROMISE_CONTEXT in ctx) return own(ctx)
    const linked = { ...ctx }
    const link = withReporter(definition.id, (promised) => void Object.assign(linked, { [PROMISE_CONTEXT]: promised }))
    return isStrayStart(ctx) ? link(ctx) : suppliedEffect().Effect.flatMap(link(ctx), () => own(linked))
  }
}

/** The members that OpenCode 2 starts. It takes `effect`, the only one that can reach its log. */
export function startsOnV2(id: string, start: Start): Pick<DualPlugin, "effect" | "setup"> & { [WRAPS_SETUP]: true } {
  return {
    effect: withReporter(id, start),
    setup: (ctx) => (isStrayStart(ctx) ? undefined : start(ctx, Reflect.get(ctx, REPORTER))),
    [WRAPS_SETUP]: true,
  }
}
