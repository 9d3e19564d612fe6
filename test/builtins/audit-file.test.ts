import { execFile } from "node:child_process"
import fs from "node:fs"
import { promisify } from "node:util"
import { expect, test } from "vitest"
import { Backlog } from "../../src/plugins/audit/backlog.ts"
import { segmentFile, segmentsIn } from "../../src/plugins/audit/format.ts"
import { LogFile } from "../../src/plugins/audit/log-file.ts"
import { lineOf } from "../../src/plugins/audit/redact.ts"
import { secretsOf } from "../../src/plugins/secrets/index.ts"
import { git, jsonLines, recordingReporter, sandbox } from "./support.ts"

const href = (file) => JSON.stringify(new URL(`../../${file}`, import.meta.url).href)
const textOf = (folder) =>
  segmentsIn(folder)
    .map((number) => fs.readFileSync(segmentFile(folder, number), "utf8"))
    .join("")

/** Runs `body` in another process, with `log` open on the folder, after a line of shell. */
function writer(folder, bytes, body, before = ":") {
  const script = `import ${href("register.js")}
    const { LogFile } = await import(${href("src/plugins/audit/log-file.ts")})
    const log = new LogFile(${JSON.stringify(folder)}, { bytes: ${bytes}, keep: 1000 })
    ${body}`
  return promisify(execFile)("sh", ["-c", `${before}; exec "$0" --input-type=module -e "$1"`, process.execPath, script])
}

test("writers that rotate at once, and are killed, lose and tear no line", async () => {
  const box = sandbox()
  const folder = box.path("log")
  const body = (id) => `
    const fs = await import("node:fs")
    fs.writeFileSync(${JSON.stringify(box.home)} + "/ready-${id}", "")
    while (fs.readdirSync(${JSON.stringify(box.home)}).length < 4) await new Promise((go) => setTimeout(go, 1))
    for (let n = 0; n < 2000; n++) log.append(JSON.stringify({ call: "${id} " + n, pad: "é".repeat((n * 37) % 5000) }))
    process.kill(process.pid, "SIGKILL")`
  const ends = await Promise.all(
    [1, 2, 3].map((id) => writer(folder, 500_000, body(id)).catch((error) => error.signal)),
  )
  expect(ends).toEqual(["SIGKILL", "SIGKILL", "SIGKILL"])
  const calls = jsonLines(textOf(folder)).map(({ call }) => call)
  expect([calls.length, new Set(calls).size]).toEqual([6000, 6000])
  expect(segmentsIn(folder).length).toBeGreaterThan(40)
})

test("it keeps the newest files, private and out of git, and survives their removal", () => {
  const box = sandbox()
  const folder = box.path("logs/audit")
  const log = new LogFile(folder, { bytes: 4, keep: 2 })
  for (const line of "abcdefg") log.append(line)
  expect(textOf(folder)).toBe("e\nf\ng\n")
  expect([folder, segmentFile(folder, 4)].map((place) => fs.statSync(place).mode & 0o777)).toEqual([0o700, 0o600])
  expect(git(box.directory, "status", "--porcelain")).toBe("")
  fs.rmSync(folder, { recursive: true })
  log.append("h")
  log.close()
  expect(textOf(folder)).toBe("h\n")
})

test("a line that found no room does not spoil the next", async () => {
  const folder = sandbox().path("log")
  await expect(writer(folder, 1e6, `log.append("x".repeat(9000))`, "ulimit -f 1")).rejects.toThrow("no room")
  const log = new LogFile(folder, { bytes: 1e6, keep: 2 })
  log.append("whole")
  log.close()
  expect(textOf(folder)).toMatch(/^x+\nwhole\n$/)
})

test("while the disk is full, lines wait in bounded memory and the user is told", () => {
  const reporter = recordingReporter()
  const written: string[] = []
  let full = true
  const append = (line) => {
    if (full) throw new Error("ENOSPC: no space left on device")
    written.push(line[0])
  }
  const backlog = new Backlog(append, reporter, "/log")
  for (const letter of "abcd") backlog.write(letter.repeat(3 << 20))
  expect(reporter.problems).toEqual([expect.stringMatching(/\/log.*ENOSPC/)])
  full = false
  backlog.write("e")
  expect(written).toEqual(["a", "b", "e"])
  expect(reporter.problems[1]).toContain("lacks 2 of the calls")
})

test("a line holds no secret, and its length is bounded", () => {
  const { directory } = sandbox({ ".env": "API_KEY=canary-51d0c7e2b9f4" })
  const redaction = { secrets: secretsOf(directory), directory, longestText: 100 }
  const logged = (input, tool = "mcp", error?) => lineOf({ tool, error, input } as any, redaction)
  const deep = JSON.parse(`${"[".repeat(50_000)}${"]".repeat(50_000)}`)
  const lines = [
    logged({ text: `${"x ".repeat(45)}canary-51d0c7e2b9f4` }, "mcp", "bad key canary-51d0c7e2b9f4"),
    logged({ headers: { apiKey: "canary" }, command: "curl -H 'Authorization: Bearer canary123456'" }),
    logged({ patchText: "*** Begin Patch\n*** Add File: .env.prod\n+NEW=canary\n*** End Patch" }, "patch"),
    logged({ content: "y".repeat(1e6) }),
    logged(Array.from({ length: 50_000 }, (_, index) => index)),
    logged(deep),
  ]
  for (const line of lines) {
    expect(line).not.toContain("canary")
    expect(line.length).toBeLessThan(300)
  }
  expect(JSON.parse(lines[3]).input.content).toMatch(/^y{100}… \[1000000 characters\]$/)
})
