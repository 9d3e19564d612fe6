import { execFileSync } from "node:child_process"
import fs from "node:fs"
import { expect, onTestFinished, test } from "vitest"
import { findBinary } from "../../src/testing/real/binary.ts"
import { computer } from "../support/computer.ts"
import { hostForTest, type TestHost, v1Plugin } from "../support/hosts.ts"

const PLUGIN = v1Plugin(
  `"chat.message": async () => { await ctx.client.tui.showToast({ body: { message: "toast-from-a-hook", variant: "info" } }) }`,
)

const GREETS = `config: async () => { await ctx.client.tui.showToast({ body: { message: "bridged-and-running", variant: "info" } }) }`

/** The host provides the project and the model. The TUI starts a server of its own. */
async function openTui(host: TestHost) {
  const refuser = new URL(host.modelUrl).origin
  const env = {
    PATH: process.env.PATH,
    HOME: host.home,
    LANG: "C.UTF-8",
    HTTP_PROXY: refuser,
    HTTPS_PROXY: refuser,
    NO_PROXY: "127.0.0.1,localhost",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
  }
  const socket = `${fs.mkdtempSync(`${host.home}/tmux`)}/s`
  const tmux = (...args: string[]) => execFileSync("tmux", ["-S", socket, ...args], { env, encoding: "utf8" })
  const screen = () => tmux("capture-pane", "-p")
  const shows = (text: string) =>
    host
      .until(() => screen().includes(text))
      .catch(() => {
        throw new Error(`The screen does not show "${text}":\n${screen()}`)
      })

  tmux("new-session", "-d", "-x", "200", "-y", "50", "-c", host.directory, await findBinary("v2"), "--standalone")
  onTestFinished(() => void tmux("kill-server"))
  async function prompt(text: string) {
    tmux("send-keys", text)
    await shows(text)
    tmux("send-keys", "Enter")
  }
  return { screen, shows, prompt }
}

test("the real TUI shows a failure from before it listened, and a plugin's toast", async () => {
  const files = {
    ".opencode/plugins/p.ts": PLUGIN,
    ".opencode/plugins/broken.js": `export const P = () => { throw new Error("no-start") }`,
  }
  const tui = await openTui(await hostForTest({ as: "v2", real: true, files }))
  await tui.shows("no-start")
  await tui.prompt("hello")
  await tui.shows("toast-from-a-hook")
})

test("the real TUI says that a bridged plugin failed before setup, and not after it", async () => {
  const files = { ".opencode/plugins/p.ts": v1Plugin(GREETS) }
  const user = computer(files)
  expect(await user.plugspan("setup", "--project")).toMatchObject({ code: 0 })
  const host = await hostForTest({ as: "v2", real: true, plugspan: false, files })
  await (await openTui(host)).shows("1 plugin failed")

  host.write({ "opencode.json": user.read("opencode.json") })
  const tui = await openTui(host)
  await tui.shows("bridged-and-running")
  expect(tui.screen()).toContain("Ask anything")
  expect(tui.screen()).not.toMatch(/plugins? failed/i)
})
