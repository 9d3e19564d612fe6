import { EventEmitter, on } from "node:events"
import type * as V1 from "../contract/v1.ts"
import type { V1Runtime } from "./runtime.ts"

/** The runtime's events from now on, until the signal aborts or the runtime is disposed. */
export function eventStream(
  runtime: V1Runtime,
  wrap: (event: V1.Event) => unknown,
  signal?: AbortSignal | null,
): AsyncGenerator<unknown> {
  const emitter = new EventEmitter()
  const events = on(emitter, "event") as AsyncIterable<[V1.Event?]>
  const end = (): boolean => emitter.emit("event")
  const stop = runtime.listen((event) => emitter.emit("event", event), end)
  signal?.addEventListener("abort", end, { once: true })
  return (async function* () {
    try {
      if (signal?.aborted) return
      yield wrap({ type: "server.connected", properties: {} })
      for await (const [event] of events) {
        if (!event) return
        yield wrap(event)
      }
    } finally {
      stop()
      signal?.removeEventListener("abort", end)
    }
  })()
}
