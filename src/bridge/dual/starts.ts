import { REPORTER, WRAPS_SETUP } from "../../contract/dual.ts"
import type { Reporter } from "../../contract/reporter.ts"
import { isStrayStart } from "../../contract/stray-start.ts"
import type * as V2 from "../../contract/v2.ts"
import { effectEntry } from "../../portable/on-v2.ts"
import type { DualPlugin } from "./types.ts"

type Start = (ctx: V2.Context, reporter: Reporter) => ReturnType<V2.Plugin["setup"]>

/** The members that OpenCode 2 starts. It takes `effect`, the only one that can reach its log. */
export function startsOnV2(id: string, start: Start): Pick<DualPlugin, "effect" | "setup"> & { [WRAPS_SETUP]: true } {
  return {
    effect: effectEntry(id, async ({ connect, reporter }) =>
      start(Object.assign(await connect(), { [REPORTER]: reporter }), reporter),
    ),
    setup: (ctx) => (isStrayStart(ctx) ? undefined : start(ctx, Reflect.get(ctx, REPORTER))),
    [WRAPS_SETUP]: true,
  }
}
