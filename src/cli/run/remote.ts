import { spawn } from "node:child_process"
import { once } from "node:events"
import path from "node:path"
import { pathToFileURL } from "node:url"
import { findBun } from "../../platform/opencodes.ts"
import { entryFile, packageRoot } from "../../platform/package.ts"
import type { Job, Orders, Outcome } from "./job.ts"

export type Runtime = "bun" | "node"

async function launcher(
  runtime: Runtime | undefined,
): Promise<{ binary: string; args: string[]; env: NodeJS.ProcessEnv }> {
  const entry = entryFile("cli/run/stage.entry")
  const bun = runtime === "node" ? undefined : await findBun(process.env)
  // As in OpenCode, a plugin gets neither the project's .env nor packages installed behind its back.
  if (bun) return { binary: bun.binary, args: ["--no-env-file", "--no-install", entry], env: bun.env }
  if (runtime === "bun") throw new Error("--runtime bun needs bun or opencode on the PATH")
  const loader = entry.endsWith(".ts") ? ["--import", pathToFileURL(path.join(packageRoot, "register.js")).href] : []
  return { binary: process.versions.bun ? "node" : process.execPath, args: [...loader, entry], env: process.env }
}

/** A `Stage` in a process of its own, whose standard output goes to standard error. */
export async function openStage(runtime: Runtime | undefined): Promise<Orders> {
  const { binary, args, env } = await launcher(runtime)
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
