import { spawn } from "node:child_process"

/** Where a tool works, and what limits it. */
export interface Scope {
  /** The folder that OpenCode runs in. */
  directory: string
  root: string
  maxFiles: number
  signal: AbortSignal
}

export interface Run {
  program: string
  args: string[]
  cwd: string
  signal: AbortSignal
  /** What ends each record of the output. */
  separator: string
  onRecord(record: string): void
}

const LONGEST_COMPLAINT = 2000

/** Streams a program's output, with no shell in between. It rejects when the program is missing or aborted. */
export function runProgram(run: Run): Promise<{ code: number | null; complaint: string }> {
  const { program, args, cwd, signal } = run
  return new Promise((resolve, reject) => {
    signal.throwIfAborted()
    const child = spawn(program, args, { cwd, signal, stdio: ["ignore", "pipe", "pipe"], windowsHide: true })
    let rest = ""
    let complaint = ""
    child.stdout.setEncoding("utf8").on("data", (chunk: string) => {
      const records = (rest + chunk).split(run.separator)
      rest = records.pop() ?? ""
      for (const record of records) run.onRecord(record)
    })
    child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
      complaint = (complaint + chunk).slice(0, LONGEST_COMPLAINT)
    })
    child.on("error", reject)
    child.on("close", (code) => resolve({ code, complaint: complaint.trim() }))
  })
}
