import { causeOf } from "../../../contract/reporter.ts"
import type * as V2 from "../../../contract/v2.ts"
import type { Bridge } from "../bridge.ts"

type Event = ReturnType<V2.Context["event"]["subscribe"]> extends AsyncIterable<infer Item> ? Item : never

/** Listens to some of OpenCode 2's events until the bridge stops. */
export function follow<Type extends Event["type"]>(
  { ctx, reporter, onStop }: Bridge,
  types: Type[],
  listener: (event: Extract<Event, { type: Type }>) => unknown,
): void {
  const stop = new AbortController()
  onStop(() => stop.abort())
  void (async () => {
    for await (const event of ctx.event.subscribe({ types, signal: stop.signal })) await listener(event as never)
  })().catch((error) => stop.signal.aborted || reporter.log("warn", `plugspan: lost ${types}: ${causeOf(error)}`))
}
