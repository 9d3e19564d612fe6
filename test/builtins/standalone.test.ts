import fs from "node:fs"
import { describe, expect, test } from "vitest"
import { hostForTest } from "../support/hosts.ts"

describe.each(["v1", "v2"] as const)("the built-ins on the standalone host as %s", (as) => {
  const toastsOf = (host, text) =>
    host.until(() => JSON.stringify(host.toasts).includes(text) && JSON.stringify(host.toasts))

  test("env names what is wrong with a file, shows none of it, and applies the rest", async () => {
    const files = { "a b.conf": `A=1\nhunter2\nB=12345678\n${"B=${B}${B}\n".repeat(60)}`, "folder/x": "" }
    const host = await hostForTest({ as, files, plugspan: { env: { files: ["folder", "a b.conf"] } } })
    expect((await host.call("bash", { command: 'echo "$A ${#B} $PROJECT_ROOT"' })).output).toContain(
      `1 65536 ${host.directory}`,
    )
    const shown = await toastsOf(host, "a b.conf: Line 2 is not NAME=value")
    expect(shown).toContain("It is not a file")
    expect(shown).toContain("longer than 128 KB")
    expect(shown).not.toContain("hunter2")
  })

  test("compaction cuts a long file and says so", async () => {
    const files = { "NOTES.md": `${"x".repeat(8000)}TAIL` }
    const host = await hostForTest({ as, files, plugspan: { compaction: { files: ["NOTES.md", "absent.md"] } } })
    const { requests } = await host.compact((await host.turn("go")).session)
    expect(JSON.stringify(requests)).toContain("xx\\n[Read the file for the rest.]")
    expect(await toastsOf(host, "first 8000 characters")).not.toContain("absent.md")
  })

  test("notify keeps to the chosen occasions and channels", async () => {
    const notify = { on: ["failed"], desktop: false, command: ["record", "as is"] }
    const host = await hostForTest({ as, plugspan: { notify }, programs: { record: "", "notify-send": "" } })
    await host.turn("go")
    await host.turn("go", [{ error: "boom" }])
    await host.until(() => host.commands.length)
    await host.stop()
    expect(host.commands).toEqual([["record", "as is"]])
  })

  test("audit has written a call by the time the model gets its result", async () => {
    const host = await hostForTest({ as, plugspan: { audit: { folder: "log" } } })
    const readLog = () => fs.readFileSync(`${host.directory}/log/audit-000001.jsonl`, "utf8")
    const { text } = await host.turn("go", [{ tool: "bash", args: { command: "true" } }, readLog])
    expect(JSON.parse(text)).toMatchObject({ tool: "shell", outcome: "completed", exit: 0 })
  })
})
