import { spawn } from "node:child_process"
import { once } from "node:events"
import fs from "node:fs"
import path from "node:path"
import { newID } from "../../translate/ids.ts"
import { type Builtin, locate, type Result, type ShellRun, type ToolCall } from "./tool.ts"
import { truncate } from "./truncate.ts"

const DEFAULT_TIMEOUT_MS = 120_000
const POSIX = process.platform !== "win32"

interface Outcome {
  output: string
  exit: number | null
  timedOut: boolean
}

/** Rules match each simple command of a line on its own. A line of plain words is one, and needs no parser. */
async function simpleCommands(line: string): Promise<string[]> {
  if (/^(?!cd |export |unset )[\w ./-]+$/.test(line)) return [line.trim()]
  return (await import("../../v2/permission-requests.ts")).commandsIn(line)
}

/** Output goes to a file: that keeps both streams in order, and a program left in the background holds nothing up. */
async function execute({ command, cwd, timeout, shell, env }: ShellRun, { signal, world }: ToolCall): Promise<Outcome> {
  const file = path.join(world.dataFolder, newID("sh"))
  const descriptor = fs.openSync(file, "w", 0o600)
  const child = spawn(command, { shell, cwd, env, detached: POSIX, stdio: ["ignore", descriptor, descriptor] })
  const kill = (): void => void (child.pid && process.kill(POSIX ? -child.pid : child.pid, "SIGKILL"))
  let timedOut = false
  const timer = timeout > 0 ? setTimeout(() => ((timedOut = true), kill()), timeout) : undefined
  signal.addEventListener("abort", kill)
  try {
    const [exit] = (await once(child, "exit")) as [number | null]
    return { output: fs.readFileSync(file, "utf8"), exit, timedOut }
  } finally {
    clearTimeout(timer)
    signal.removeEventListener("abort", kill)
    fs.closeSync(descriptor)
    fs.rmSync(file, { force: true })
  }
}

function present({ output, exit, timedOut }: Outcome, timeout: number, { world }: ToolCall): Result {
  const { text, outputPath } = truncate(output || "(no output)", "tail", world)
  const truncated = outputPath !== undefined
  if (world.as === "v1") {
    const note = `\n\n<shell_metadata>\nshell tool terminated command after exceeding timeout ${timeout} ms.\n</shell_metadata>`
    return { texts: [timedOut ? text + note : text], metadata: { exit, truncated, ...(truncated && { outputPath }) } }
  }
  const shown = timedOut ? `${text}\n\nCommand exceeded timeout of ${timeout} ms.` : text
  const metadata = { status: "completed", truncated, ...(timedOut ? { timeout: true } : { exit }) }
  const ending = timedOut ? ["Timed out before completion"] : exit ? [`Exited with code ${exit}`] : []
  return { texts: [shown, ...ending], output: { ...metadata, output: shown }, metadata }
}

export const shell: Builtin<{ command: string; workdir?: string; timeout?: number }> = {
  name: "shell",
  description: "Runs a shell command.",
  required: { command: "string" },
  optional: { workdir: "string", timeout: "integer" },
  async run({ command, workdir = ".", timeout = DEFAULT_TIMEOUT_MS }, call) {
    const { as, directory, env } = call.world
    const program = POSIX ? ["/bin/bash", "/bin/sh"].find(fs.existsSync) : env.ComSpec
    const run = { command, cwd: path.resolve(directory, workdir), timeout, shell: program ?? "sh", env: { ...env } }
    // OpenCode 2 asks about the command that its hooks leave, and OpenCode 1 calls its hook last.
    if (as === "v2") await call.prepareShell(run)
    await locate(run.cwd, call, true)
    const resources = await simpleCommands(run.command)
    const save = resources.map((each) => `${each.split(/\s/, 1)[0]} *`)
    if (resources.length > 0)
      await call.ask({ action: "shell", resources, save, ...(as === "v1" && { metadata: { command } }) })
    if (as === "v1") await call.prepareShell(run)
    call.signal.throwIfAborted()
    return present(await execute(run, call), run.timeout, call)
  },
}
