// Setting up process.stdout takes a tenth of a short command's time, and only a terminal needs it.
import fs from "node:fs"

export const isTerminal: boolean = fs.fstatSync(1).isCharacterDevice() && process.stdout.isTTY

/** Resolves once the line is written, or its reader has gone. */
export async function printLine(text: string): Promise<void> {
  let rest = Buffer.from(`${text}\n`)
  try {
    while (!isTerminal && rest.length > 0) rest = rest.subarray(fs.writeSync(1, rest))
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    if (code === "EPIPE") return
    // A pipe that does not block is full, and only the stream can wait for it.
    if (code !== "EAGAIN") throw error
  }
  if (rest.length > 0) await new Promise((done) => process.stdout.on("error", done).write(rest, done))
}
