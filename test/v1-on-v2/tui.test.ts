import { execFileSync } from "node:child_process"
import { onTestFinished, test } from "vitest"
import { findBinary } from "../../src/testing/real/binary.ts"
import { hostForTest, v1Plugin } from "../support/hosts.ts"

const PLUGIN = v1Plugin(
  `"chat.message": async () => { await ctx.client.tui.showToast({ body: { message: "toast-from-a-hook", variant: "info" } }) }`,
)

test("the real TUI shows a failure from before it listened, and a plugin's toast", async () => {
  const files = {
    ".opencode/plugins/p.ts": PLUGIN,
    ".opencode/plugins/broken.js": `export const P = () => { throw new Error("no-start") }`,
  }
  // The host provides the project and the model. The TUI starts a server of its own.
  const host = await hostForTest({ as: "v2", real: true, files })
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
  const tmux = (...args: string[]) =>
    execFileSync("tmux", ["-S", `${host.home}/tmux`, ...args], { env, encoding: "utf8" })
  const shows = (text: string) =>
    host
      .until(() => tmux("capture-pane", "-p").includes(text))
      .catch(() => {
        throw new Error(`The screen does not show "${text}":\n${tmux("capture-pane", "-p")}`)
      })

  tmux("new-session", "-d", "-x", "200", "-y", "50", "-c", host.directory, await findBinary("v2"), "--standalone")
  onTestFinished(() => void tmux("kill-server"))
  await shows("no-start")
  tmux("send-keys", "hello")
  await shows("hello")
  tmux("send-keys", "Enter")
  await shows("toast-from-a-hook")
})
