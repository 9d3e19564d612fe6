import { expect, test } from "vitest"
import { sharedHost, v1Plugin } from "../support/hosts.ts"

const PLUGIN = v1Plugin(`
  tool: { "browser.screenshot": tool({ description: "Own", execute: async () => "own picture",
    args: { wrapped: tool.schema.preprocess((value) => value, tool.schema.string()), free: tool.schema.string().optional() } }) },
  "tool.execute.before": async ({ tool }) => mark(tool)`)

const host = sharedHost({ as: "v2", real: true, files: { ".opencode/plugins/p.ts": PLUGIN } })

test("a renamed `tool` replaces OpenCode 2's browser tool, and hooks see the name it was written with", async () => {
  const { calls, tools } = await host.turn("hi", [{ tool: "browser_screenshot" }])
  expect(tools.browser_screenshot.parameters.required).toEqual(["wrapped"])
  expect([calls[0].output, host.marks()]).toEqual(["own picture", ["browser.screenshot"]])
})
