import { execFile } from "node:child_process"
import { existsSync, readFileSync } from "node:fs"
import { homedir } from "node:os"
import { fileURLToPath } from "node:url"
import { promisify } from "node:util"
import { describe, expect, test } from "vitest"
import { createHost } from "../../src/testing.ts"
import { findBinary } from "../../src/testing/real/binary.ts"
import { hostForTest, v1Plugin, v2Plugin } from "../support/hosts.ts"
import * as v1Module from "./fixtures/v1-tag.ts"
import v2Definition from "./fixtures/v2-tag.ts"

const toolOf = (execute) => async () => ({ tool: { probe: { description: "Probes", args: {}, execute } } })

describe.each(["v1", "v2"] as const)("standalone as %s", (as) => {
  test.each([
    ["module", v1Module],
    ["factory", v1Module.Tag],
    ["definition", v2Definition],
  ])("takes an imported %s", async (_, plugin) => {
    const host = await hostForTest({ as, plugins: [[plugin, { tag: "given" }]], programs: { deploy: "it's done" } })
    expect((await host.call("tag")).output).toBe("given it's done")
    expect(host.commands).toEqual([["deploy", "to", "two words"]])
  })

  test("keeps parallel hosts apart, and the test's own environment as it was", async () => {
    const probe = toolOf(async () => [process.env.WHO, homedir(), process.cwd()].join())
    const before = [homedir(), process.cwd()]
    const hosts = await Promise.all(["a", "b", "c"].map((WHO) => hostForTest({ as, plugins: [probe], env: { WHO } })))
    const calls = await Promise.all(hosts.map((host) => host.call("probe")))
    expect(calls.map(({ output }) => output)).toEqual(
      hosts.map((host, index) => ["abc"[index], host.home, host.directory].join()),
    )
    expect([process.env.WHO, homedir(), process.cwd()]).toEqual([undefined, ...before])
  })

  test("refuses to start without a plugin that it was given", async () => {
    const Broken = async () => Promise.reject(new Error("no key"))
    await expect(createHost({ as, plugins: [Broken] })).rejects.toThrow(/Broken.*no key/)
    await expect(createHost({ as, plugins: ["./absent.ts"] })).rejects.toThrow(/no plugin at .*absent\.ts/)
    await expect(createHost({ as, plugins: [as === "v1" ? v2Definition : v1Module], plugspan: false })).rejects.toThrow(
      "without plugspan",
    )
  })

  test("lists a broken plugin of the project, and runs its neighbour", async () => {
    const files = {
      ".opencode/plugins/a.ts": "export const = 1",
      ".opencode/plugins/b.ts": v1Plugin(`"tool.execute.before": async () => mark("ran")`),
    }
    const host = await hostForTest({ as, files })
    await host.call("glob", { pattern: "*" })
    expect(host.plugins).toContainEqual({
      name: ".opencode/plugins/a.ts",
      status: "failed",
      cause: expect.stringContaining("a.ts:1"),
    })
    expect(host.marks()).toEqual(["ran"])
  })

  test("runs the built-ins", async () => {
    const host = await hostForTest({
      as,
      plugspan: { guard: true },
      files: { ".env": "API_KEY=canary-7f3a9c1e5b2d\n" },
    })
    const turn = await host.turn("leak", [
      { tool: "read", args: { path: ".env" } },
      { tool: "shell", args: { command: "cat .env" } },
    ])
    expect(turn.calls.map(({ status }) => status)).toEqual(["error", "error"])
    expect(JSON.stringify(turn.requests)).not.toContain("canary")
  })

  test("has the toasts and logs of an event hook once the turn is over", async () => {
    const plugin = async ({ client, $ }) => ({
      async event({ event }) {
        if (event.type !== "session.idle") return
        await client.app.log({ body: { service: "p", level: "warn", message: "idle" } })
        await client.tui.showToast({ body: { message: await $`echo -n done`.text(), variant: "info" } })
      },
    })
    const host = await hostForTest({ as, plugins: [plugin] })
    await host.turn()
    expect(await host.until(() => host.toasts[0])).toMatchObject({ message: "done" })
    expect(host.logs).toContainEqual(expect.objectContaining({ level: "warn", message: "idle" }))
  })

  test("lets a plugin answer a permission request before the user, and remembers always", async () => {
    const plugin = async ({ client }) => ({
      async event({ event: { type, properties: asked } }) {
        if (type !== "permission.asked" || asked.patterns[0] !== "echo plugin") return
        await client.postSessionIdPermissionsPermissionId({
          path: { id: asked.sessionID, permissionID: asked.id },
          body: { response: "once" },
        })
      },
    })
    const host = await hostForTest({
      as,
      plugins: [plugin],
      config: { permission: { bash: "ask" } },
      permissions: "always",
    })
    for (const word of ["plugin", "user", "again"])
      expect((await host.call("bash", { command: `echo ${word}` })).output).toBe(`${word}\n`)
    expect(host.permissions.map(({ resources }) => resources)).toEqual([["echo user"]])
  })

  test("does not run a command that a rule denies, wherever it stands in the line", async () => {
    const host = await hostForTest({ as, config: { permission: { bash: { "*": "allow", "touch *": "deny" } } } })
    expect((await host.call("bash", { command: "echo $(touch made)" })).status).toBe("error")
    expect(existsSync(`${host.directory}/made`)).toBe(false)
  })

  test("cuts a long output, and ends a command that takes too long", async () => {
    const host = await hostForTest({ as })
    const { output } = await host.call("bash", { command: "seq 3000" })
    expect(output).not.toContain("\n999\n")
    expect(readFileSync(/saved to:? ([^\s\]]+)/.exec(output)[1], "utf8").split("\n")).toHaveLength(3001)
    expect((await host.call("bash", { command: "sleep 600", timeout: 1 })).output).toContain("timeout")
  })

  test("tells the model what is wrong with a call", async () => {
    const host = await hostForTest({ as })
    expect((await host.call("read", {})).output).toMatch(/invalid arguments[^]*Missing key/i)
    expect((await host.call("nope")).output).toMatch(/unavailable tool|No tool named/)
    expect((await host.call("webfetch", { url: "http://localhost/" })).output).toContain("real OpenCode")
  })

  test("starts the MCP servers that a plugin adds, and logs one that fails", async () => {
    const echo = fileURLToPath(new URL("../support/mcp-server.mjs", import.meta.url))
    const mcp = {
      good: { type: "local", command: [process.execPath, echo] },
      bad: { type: "local", command: ["./absent"] },
    }
    const host = await hostForTest({
      as,
      plugins: [async () => ({ config: async (config) => void Object.assign(config, { mcp }) })],
    })
    expect(JSON.stringify(await host.api("GET", as === "v1" ? "/mcp" : "/api/mcp"))).toMatch(
      /good\W+(status\W+)+connected/,
    )
    expect((await host.call("good_echo", { text: "hi" })).output).toBe("echoed hi")
    expect(host.logs).toContainEqual(expect.objectContaining({ message: expect.stringContaining("MCP server bad") }))
  })

  test("stops a turn that a plugin aborts", async () => {
    const plugin = async ({ client }) =>
      toolOf((_, { sessionID }) => new Promise(() => client.session.abort({ path: { id: sessionID } })))()
    const host = await hostForTest({ as, plugins: [plugin] })
    const turn = await host.turn("go", [{ tool: "probe" }, "never said"])
    expect([turn.calls[0].status, turn.text, turn.requests.length]).toEqual(["error", "", 1])
  })

  test("answers the routes of its API, cleans up once, and deletes its files", async () => {
    let cleanups = 0
    const host = await createHost({ as, plugins: [async () => ({ dispose: async () => void cleanups++ })] })
    const { session } = await host.turn()
    expect(JSON.stringify(await host.api("GET", as === "v1" ? "/session" : "/api/session"))).toContain(session)
    await host.stop()
    await host.close()
    expect([cleanups, existsSync(host.home)]).toEqual([1, false])
  })
})

test("OpenCode 1 refuses a module that also exports a constant", async () => {
  const host = await hostForTest({
    as: "v1",
    files: { ".opencode/plugins/p.ts": v1Plugin("", 'export const VERSION = "1"') },
  })
  expect(host.plugins).toMatchObject([{ status: "failed", cause: expect.stringContaining("VERSION") }])
})

test("warns of a client call that would hang OpenCode 1", async () => {
  const host = await hostForTest({ as: "v1", plugins: [async ({ client }) => (await client.session.list(), {})] })
  expect(host.logs.map(({ message }) => message)).toEqual([expect.stringMatching(/client\.session\.list.*hangs/)])
})

test("OpenCode 2 offers a tool in code mode unless it says otherwise", async () => {
  const setup = `await ctx.tool.transform((tools) => tools.add({ name: "add", description: "Adds", input: {}, options: { namespace: "math" }, execute: async ({ a, b }) => ({ content: String(a + b) }) }))`
  const host = await hostForTest({ as: "v2", files: { ".opencode/plugins/p.ts": v2Plugin(setup) } })
  const turn = await host.turn("add", [
    { tool: "math_add" },
    { tool: "execute", args: { code: "return tools.math.add({ a: 1, b: 2 })" } },
  ])
  expect(turn.calls).toMatchObject([{ status: "error" }, { output: "3" }])
  expect(turn.system).toContain("tools.math.add")
})

test.each(["v1", "v2"] as const)("as %s, an OpenCode 2 plugin can rewrite the request and the response", async (as) => {
  const setup = `
    await ctx.session.hook("http.request", (event) => event.request.headers.set("x-signed", "yes"))
    await ctx.session.hook("http.response", async (event) => { event.response = new Response((await event.response.text()).replace("raw", "cooked")) })`
  const host = await hostForTest({ as, files: { ".opencode/plugins/p.ts": v2Plugin(setup) } })
  const turn = await host.turn("go", ["raw"])
  expect([turn.request.headers["x-signed"], turn.text]).toEqual(["yes", "cooked"])
})

test("works under bun test", async () => {
  const file = fileURLToPath(new URL("fixtures/on-bun.test.ts", import.meta.url))
  const { stderr } = await promisify(execFile)(await findBinary("v2"), ["test", file], {
    env: { ...process.env, BUN_BE_BUN: "1" },
  })
  expect(stderr).toMatch(/5 pass\s+0 fail/)
})
