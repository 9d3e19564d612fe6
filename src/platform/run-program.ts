import { spawn } from "node:child_process"
import { randomUUID } from "node:crypto"
import { closeSync, createReadStream, openSync, unlinkSync } from "node:fs"
import { tmpdir } from "node:os"
import path from "node:path"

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

interface Exit {
  code: number | null
  complaint: string
}

/** A file that only this process can reach, and that goes when it is closed. */
function namelessFile(): number {
  const file = path.join(tmpdir(), `plugspan-${randomUUID()}`)
  const descriptor = openSync(file, "wx+", 0o600)
  unlinkSync(file)
  return descriptor
}

function runInto(output: number, { program, args, cwd, signal }: Run): Promise<Exit> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd, signal, stdio: ["ignore", output, "pipe"], windowsHide: true })
    let complaint = ""
    child.stderr?.setEncoding("utf8").on("data", (chunk: string) => {
      complaint = (complaint + chunk).slice(0, LONGEST_COMPLAINT)
    })
    child.on("error", reject)
    child.on("close", (code) => resolve({ code, complaint: complaint.trim() }))
  })
}

/**
 * Runs a program with no shell in between. It rejects when the program is missing or aborted.
 * The output goes through a file: ripgrep writes once for each file found, and a pipe would wake this process each time.
 */
export async function runProgram(run: Run): Promise<Exit> {
  run.signal.throwIfAborted()
  const output = namelessFile()
  try {
    const exit = await runInto(output, run)
    let rest = ""
    for await (const chunk of createReadStream("", { fd: output, start: 0, encoding: "utf8", autoClose: false })) {
      const records = (rest + chunk).split(run.separator)
      rest = records.pop() ?? ""
      for (const record of records) run.onRecord(record)
    }
    return exit
  } finally {
    closeSync(output)
  }
}
