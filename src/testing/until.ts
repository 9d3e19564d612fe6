import { setTimeout as sleep } from "node:timers/promises"

export async function until<Value>(
  check: () => Value | Promise<Value>,
  timeoutMs = 60_000,
): Promise<NonNullable<Value>> {
  const deadline = Date.now() + timeoutMs
  for (let pause = 1; ; pause = Math.min(pause * 2, 50)) {
    const value = await check()
    if (value) return value
    if (Date.now() > deadline) throw new Error(`still not true after ${timeoutMs} ms: ${String(check)}`)
    await sleep(pause)
  }
}
