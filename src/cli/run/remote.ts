import { spawn } from "node:child_process"
import { once } from "node:events"
import { launchOf } from "../../platform/child.ts"
import { findBun } from "../../platform/opencodes.ts"
import type { Job, Orders, Outcome } from "./job.ts"

export type Runtime = "bun" | "node"

/** A `Stage` in a process of its own, whose standard output goes to standard error. */
export async function openStage(runtime: Runtime | undefined): Promise<Orders> {
  const bun = runtime === "node" ? undefined : await findBun()
  if (runtime === "bun" && !bun) throw new Error("--runtime bun needs bun or opencode on the PATH")
  const { binary, args, env } = launchOf("cli/run/stage.entry", bun, process.env)
  const child = spawn(binary, args, { env, stdio: ["ignore", 2, 2, "ipc"] })
  const ended = once(child, "exit")

  async function order<Value>(name: keyof Orders, job?: Job): Promise<Value> {
    if (child.connected) child.send({ order: name, job })
    const lost = ended.then(([code, signal]) => [
      { error: `the plugins' process ended early (${signal ?? `exit code ${code}`})` },
    ])
    const [outcome] = (await Promise.race([once(child, "message"), lost])) as [Outcome]
    if ("error" in outcome) throw new Error(outcome.error)
    return outcome.value as Value
  }

  return {
    import: (job) => order("import", job),
    play: () => order("play"),
    async stop() {
      if (!child.connected) return []
      const problems = await order<Awaited<ReturnType<Orders["stop"]>>>("stop")
      child.disconnect()
      await ended
      return problems
    },
  }
}
