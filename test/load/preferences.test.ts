import fs from "node:fs"
import { expect, onTestFinished, test, vi } from "vitest"
import { loadV1 } from "../../src/load/index.ts"
import { computer } from "../support/computer.ts"

const PLIST = vi.hoisted(() => "/Library/Managed Preferences/ai.opencode.managed.plist")

vi.mock("node:fs", async (original) => {
  const real = await original<typeof fs>()
  const existsSync = (name: string) => (name.startsWith("/Library/") ? name === PLIST : real.existsSync(name))
  return { ...real, existsSync }
})

test("a policy in macOS managed preferences outranks the user's", async () => {
  const policies = (effect: string) => [{ action: "plugin.use", resource: "*/denied.js", effect }]
  const pc = computer({
    "~/.config/opencode/opencode.json": { policies: policies("allow") },
    ".opencode/plugins/denied.js": "export const P = async () => ({})",
    ".opencode/plugins/other.js": "export const P = async () => ({})",
    "~/bin/plutil": `#!/bin/sh\n[ "$*" = "-convert json -o - ${PLIST}" ] && echo '${JSON.stringify({ PayloadType: "x", policies: policies("deny") })}'`,
  })
  fs.chmodSync(pc.at("~/bin/plutil"), 0o755)
  const load = () => loadV1({ ...pc.place, env: { ...pc.env, PATH: pc.at("~/bin") }, inside: "v2" })
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("linux")
  onTestFinished(() => platform.mockRestore())
  expect((await load()).plugins).toHaveLength(2)

  platform.mockReturnValue("darwin")
  expect(await load()).toMatchObject({ plugins: [{ name: ".opencode/plugins/other.js" }], problems: [] })
})
