import { rmSync } from "node:fs"
import { describe, expect, test } from "vitest"
import { hostForTest, MARK, sharedHost, v1Plugin, v2Plugin } from "../support/hosts.ts"

const guard = (word: string) =>
  v1Plugin(
    `"tool.execute.before": async (_, { args }) => { if (args.command?.includes("${word}")) throw new Error("blocked-${word}") },
    dispose: async () => mark("disposed ${word}")`,
    `mark("loaded ${word}")`,
  )

describe("broken plugins", () => {
  const host = sharedHost({
    as: "v2",
    real: true,
    files: {
      ".opencode/plugins/a-throws.js": `export const P = async () => { throw new Error("at-start") }`,
      ".opencode/plugins/b-hangs.js": `export const P = () => new Promise(() => {})`,
      ".opencode/plugins/c-syntax.js": `export const P = async () => ({`,
      ".opencode/plugins/d-null.js": `export const P = async () => null`,
      ".opencode/plugins/e-hooks.ts": v1Plugin(
        `"session.idle": async () => {}, "chat.params": "text", event: () => { throw new Error("in-event") }`,
      ),
      ".opencode/plugins/f-client.js": `${MARK}export const P = async ({ client }) => (mark(Array.isArray((await client.session.list()).data)), {})`,
      ".opencode/plugins/z-guard.ts": `${guard("rm")}\nexport const VERSION = "1"\nexport const helper = (text) => text.nothing ?? null`,
    },
  })

  test("cost the others nothing", async () => {
    expect((await host.call("bash", { command: "echo rm" })).output).toContain("blocked-rm")
    expect((await host.call("bash", { command: "echo fine" })).output).toMatch(/^fine/)
    expect(host.marks()).toContain(true)
  })

  test("are named with the cause in the log, and those that failed at start in one toast", async () => {
    const causes = [
      /a-throws.*at-start/,
      /b-hangs.*did not start in 30 s/,
      /c-syntax/,
      /d-null.*returned null/,
      /e-hooks.*session\.idle/,
      /e-hooks.*chat\.params/,
    ]
    for (const cause of [...causes, /e-hooks.*in-event/])
      await host.until(() => host.logs.some(({ message }) => cause.test(message)))
    const { message } = await host.until(() => host.toasts[0])
    for (const cause of causes) expect(message).toMatch(cause)
    expect(message).not.toContain("z-guard")
    expect(host.logs.filter((entry) => entry.message.includes("in-event"))).toHaveLength(1)
  })
})

describe("editing plugins", () => {
  const file = ".opencode/plugins/guard.ts"
  const counter = v1Plugin(
    `tool: { count: tool({ description: "Counts", args: {}, execute: async () => String(++count) }) }, dispose: async () => mark("disposed counter")`,
    "let count = 0",
  )
  const host = sharedHost({
    as: "v2",
    real: true,
    files: { [file]: guard("one"), ".opencode/plugins/counter.ts": counter },
  })
  const blocks = async (word: string) => (await host.call("bash", { command: `echo ${word}` })).status === "error"

  test("reloads the edited one, calls its `dispose`, and leaves the others running", async () => {
    expect([await blocks("one"), (await host.call("count")).output]).toEqual([true, "1"])
    host.write({ [file]: guard("two") })
    await host.until(() => blocks("two"))
    expect([await blocks("one"), (await host.call("count")).output]).toEqual([false, "2"])
    expect(host.marks().filter((mark) => String(mark).startsWith("disposed"))).toEqual(["disposed one"])
  })

  test("keeps the last good version through a syntax error", async () => {
    host.write({ [file]: "export const P = async () => ({" })
    await host.until(() => host.toasts.some(({ message }) => message.includes("guard.ts")))
    expect(await blocks("two")).toBe(true)
  })

  test("unloads a deleted one, and disposes the rest at exit", async () => {
    rmSync(`${host.directory}/${file}`)
    await host.until(async () => !(await blocks("two")))
    await host.stop()
    expect(host.marks().filter((mark) => String(mark).startsWith("disposed"))).toEqual([
      "disposed one",
      "disposed two",
      "disposed counter",
    ])
  })
})

test.each(["v1", "v2"] as const)("on %s, native, dual and bridged plugins each run once", async (as) => {
  const dual = `${MARK}export default { id: "dual", server: async () => (mark("dual"), {}), setup: (ctx) => void (ctx.tool && mark("dual")) }`
  const files = {
    ".opencode/plugins/dual.js": dual,
    ".opencode/plugins/one.js": `${MARK}export const P = async () => (mark("one"), {})`,
    ".opencode/plugins/two.js": v2Plugin(`if (ctx.tool) mark("two")`),
  }
  const host = await hostForTest({ as, real: true, files, config: { plugin: ["./.opencode/plugins/one.js"] } })
  await host.turn()
  expect(host.marks().toSorted()).toEqual(["dual", "one", "two"])
  expect(host.toasts).toEqual([])
})

test("a first plugin that is added while OpenCode 2 runs is bridged", async () => {
  const host = await hostForTest({ as: "v2", real: true, files: { ".opencode/plugins/.keep": "" } })
  await host.turn()
  host.write({ ".opencode/plugins/guard.ts": guard("late") })
  await host.until(async () => (await host.call("bash", { command: "echo late" })).output.includes("blocked-late"))
  await host.stop()
  expect(host.marks()).toContain("disposed late")
})

test("deleting a session from before the plugin started is heard", async () => {
  const host = await hostForTest({ as: "v2", real: true, files: { ".opencode/plugins/.keep": "" } })
  const { session } = await host.turn()
  host.write({
    ".opencode/plugins/p.ts": v1Plugin(`event: async ({ event }) => mark([event.type, event.properties.info?.id])`),
  })
  await host.until(async () => (await host.turn(), host.marks().length))
  await host.api("DELETE", `/api/session/${session}`)
  const [, id] = await host.until(() => host.marks().find(([type]) => type === "session.deleted"))
  expect(id).toBe(session)
})
