import { execFileSync } from "node:child_process"
import { fileURLToPath } from "node:url"
import { onTestFinished } from "vitest"
import { Sandbox } from "../../src/testing/sandbox.ts"

export const BIN = fileURLToPath(new URL("../../bin.cjs", import.meta.url))

/** A temporary home with a git project in it. */
export function sandbox(files = {}) {
  const box = new Sandbox()
  onTestFinished(() => box.remove())
  box.write(files)
  return box
}

export const git = (cwd: string, ...args: string[]) =>
  execFileSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", ...args], {
    cwd,
    encoding: "utf8",
    stdio: "pipe",
  })

export const jsonLines = (text: string) =>
  text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line))

export function recordingReporter() {
  const problems: string[] = []
  return { problems, log() {}, toast() {}, problem: ({ subject, cause }) => void problems.push(`${subject}: ${cause}`) }
}
