import { type ChildProcess, spawn } from "node:child_process"
import { once } from "node:events"
import { existsSync } from "node:fs"
import path from "node:path"
import type { Problem } from "../../contract/reporter.ts"
import { launchOf } from "../../platform/child.ts"
import { settlesWithin } from "../../platform/deadline.ts"
import { findBun } from "../../platform/opencodes.ts"
import { packageRoot } from "../../platform/package.ts"
import type { Job, Orders, Outcome } from "./job.ts"

export type Runtime = "bun" | "node"

const CLEANUP_MS = 10_000
const FAST_STAGE = path.join(packageRoot, "dist/cli/fast-run/start-stage.cjs")
const running = new Set<ChildProcess>()

/** Cut off, the child cleans up and exits. One that is stuck in a plugin's loop is killed. */
async function end(child: ChildProcess): Promise<void> {
  if (!running.has(child)) return
  if (child.connected) child.disconnect()
  if (!(await settlesWithin(CLEANUP_MS, once(child, "exit")))) child.kill("SIGKILL")
}

function interrupted(): void {
  void Promise.all(Array.from(running, end)).then(() => process.exit(130))
}

/** A `Stage` in a process of its own, whose standard output goes to standard error. */
export async function openStage(runtime: Runtime | undefined): Promise<Orders> {
  const bun = runtime === "node" ? undefined : await findBun()
  if (runtime === "bun" && !bun) throw new Error("--runtime bun needs bun or opencode on the PATH")
  const { binary, args, env } = launchOf("cli/run/stage.entry", bun, process.env)
  const isFast = !bun && existsSync(FAST_STAGE)
  const child = spawn(binary, isFast ? [FAST_STAGE] : args, { env, stdio: ["ignore", 2, 2, "ipc"] })
  running.add(child)
  for (const signal of ["SIGINT", "SIGTERM"]) process.off(signal, interrupted).on(signal, interrupted)
  const lost = once(child, "exit").then(([code, signal]) => {
    running.delete(child)
    return { error: `the plugins' process ended early (${signal ?? `exit code ${code}`})` }
  })
  const waiting = new Map<keyof Orders, (outcome: Outcome) => void>()
  child.on("message", (outcome: Outcome) => waiting.get(outcome.order)?.(outcome))

  async function give<Value>(order: keyof Orders, job?: Job): Promise<Value> {
    if (child.connected) child.send({ order, job })
    const outcome = await Promise.race([new Promise<Outcome>((resolve) => waiting.set(order, resolve)), lost])
    if ("error" in outcome) throw new Error(outcome.error)
    return outcome.value as Value
  }

  return {
    import: (job) => give("import", job),
    play: () => give("play"),
    async stop() {
      if (!child.connected) return []
      const cleanup = (cause: string): Problem[] => [{ subject: "cleanup", cause }]
      const stopped = give<Problem[]>("stop").catch(({ message }: Error) => cleanup(message))
      if (await settlesWithin(CLEANUP_MS, stopped)) return end(child).then(() => stopped)
      child.kill("SIGKILL")
      return cleanup(`it did not finish in ${CLEANUP_MS / 1000} s`)
    },
  }
}
