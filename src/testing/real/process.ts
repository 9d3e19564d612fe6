import { spawn } from "node:child_process"
import { createInterface } from "node:readline"
import type { Generation } from "../../contract/plugins.ts"
import type { LogLevel } from "../../contract/reporter.ts"
import type { LogEntry } from "../../host/driver.ts"

const STOP_DEADLINE_MS = 10_000

export interface ServerProcess {
  url: string
  /** Rejects when the process ends. */
  ended: Promise<never>
  stop(): Promise<void>
}

function readLogLine(line: string): LogEntry {
  const level = /\blevel=(debug|info|warn|error)/i.exec(line)?.[1]?.toLowerCase() ?? "info"
  const message = /\bmessage=("(?:[^"\\]|\\.)*"|\S*)/.exec(line)?.[1] ?? line
  const unquoted = /^"(.*)"$/.exec(message)?.[1]?.replace(/\\(.)/g, (_, next: string) => (next === "n" ? "\n" : next))
  return { level: level as LogLevel, message: unquoted ?? message, line }
}

/** Starts `opencode serve` on a free loopback port. */
export async function startServer(
  as: Generation,
  binary: string,
  options: { cwd: string; env: NodeJS.ProcessEnv },
  log: (entry: LogEntry) => void,
): Promise<ServerProcess> {
  // With --stdio, OpenCode 2 shuts down when its input ends, so it cannot outlive this process.
  const args = ["serve", "--hostname", "127.0.0.1", "--port", "0", "--print-logs", ...(as === "v2" ? ["--stdio"] : [])]
  const child = spawn(binary, args, options)
  const kill = (): void => void child.kill("SIGKILL")
  process.once("exit", kill)

  const lastLines: string[] = []
  createInterface(child.stderr).on("line", (line) => {
    if (lastLines.push(line) > 10) lastLines.shift()
    log(readLogLine(line))
  })
  const ended = new Promise<never>((_, reject) => {
    child.on("error", (error) => reject(new Error(`cannot start ${binary}: ${error.message}`)))
    child.on("exit", (code, signal) =>
      reject(new Error(`OpenCode ended (${signal ?? code}):\n${lastLines.join("\n")}`)),
    )
  }).finally(() => process.off("exit", kill))
  const listening = new Promise<string>((resolve) => {
    createInterface(child.stdout).on("line", (line) => {
      const url = /http:\/\/127\.0\.0\.1:\d+/.exec(line)?.[0]
      if (url) resolve(url)
    })
  })

  return {
    url: await Promise.race([listening, ended]),
    ended,
    async stop() {
      const deadline = setTimeout(kill, STOP_DEADLINE_MS)
      if (as === "v2") child.stdin.end()
      else child.kill()
      await ended.catch(() => clearTimeout(deadline))
      // A program that a plugin started may hold these open.
      for (const pipe of child.stdio) pipe?.destroy()
    },
  }
}
