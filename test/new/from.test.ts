import fs from "node:fs"
import path from "node:path"
import { beforeAll, expect, test } from "vitest"
import { hostForTest } from "../support/hosts.ts"
import { emptyFolder, plugspan, succeeds } from "./workshop.ts"

const SOURCE = `export const Guard = async (_, options) => ({
  "tool.execute.before": async (input, output) => {
    if (input.tool === "read" && output.args.filePath.endsWith(".env")) throw new Error(options.reason)
  },
  event: async ({ event }) => { if (event.type === "session.diff") return },
})
export const Echo = async ({ $ }) => ({
  tool: { "say-hello": { description: "Greets", args: {}, execute: () => $\`echo hello\`.text() } },
  "tool.execute.before": async (input, output) => { if (input.tool === "bash") output.args.command += " again" },
  "session.idle": async () => {},
})
`
const folder = emptyFolder()
const old = path.join(folder, "old")
let said = ""

beforeAll(() => {
  fs.mkdirSync(old)
  fs.writeFileSync(
    path.join(old, "package.json"),
    JSON.stringify({ name: "old", type: "module", main: "plugin.js", files: ["plugin.js"] }),
  )
  fs.writeFileSync(path.join(old, "plugin.js"), SOURCE)
  said = succeeds(plugspan(folder, "new", "--from", "old"))
})

test("leaves the code alone, and says what will differ", () => {
  expect(fs.readFileSync(path.join(old, "plugin.js"), "utf8")).toBe(SOURCE)
  expect(said).toMatch(/will differ on OpenCode 2:.*"session.diff" is not available.*has already:.*event-as-hook/s)
  expect(JSON.parse(fs.readFileSync(path.join(old, "package.json"), "utf8"))).toMatchObject({
    exports: { ".": "./plugin.js", "./server": "./dual/server.mjs" },
    files: ["plugin.js", "dual"],
  })
})

test("lint still sees the plugin's code", () => {
  const { findings, plugins } = JSON.parse(plugspan(old, "lint", "--json", "--quiet").output)
  expect(plugins).toEqual([{ file: "dual/server.mjs", api: "both" }])
  expect(findings.map(({ rule }) => rule)).toEqual(["event-as-hook"])
})

test.for(["v1", "v2"] as const)("the package runs once on the real OpenCode %s, without plugspan", async (as) => {
  const host = await hostForTest({
    as,
    real: true,
    plugspan: false,
    plugins: [[old, { reason: "not that" }]],
    files: { ".env": "" },
  })
  expect((await host.call("read", { path: ".env" })).output).toContain("not that")
  expect((await host.call("bash", { command: "echo once" })).output.trim()).toBe("once again")
  expect((await host.call("say-hello")).output.trim()).toBe("hello")
})

test.for([
  ["old", "exists already"],
  ["old/plugin.js", "folder of a package"],
  ["absent", "folder of a package"],
])("refuses %s", ([from, cause]) => {
  expect(plugspan(folder, "new", "--from", from)).toEqual({ status: 2, output: expect.stringContaining(cause) })
})
