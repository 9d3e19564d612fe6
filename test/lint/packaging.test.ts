// The two warnings whose failure needs a registry or a git repository to show.
import fs from "node:fs"
import path from "node:path"
import { expect, test } from "vitest"
import { lintPaths } from "../../src/lint/index.ts"
import { packageRoot } from "../../src/platform/package.ts"
import { commitAll, computer } from "../support/computer.ts"
import { hostForTest } from "../support/hosts.ts"
import { sharedRegistry } from "../support/registry.ts"

const registry = sharedRegistry()
const rulesIn = async (folder: string) => (await lintPaths([folder])).findings.map(({ rule }) => rule)

test("unpinned-plugin: OpenCode 1 keeps the version that it cached first", async () => {
  const files = { "index.js": "export const P = async () => ({})" }
  registry.publish("moving", "1.0.0", files)
  const config = { plugin: ["moving@latest"] }
  const host = await hostForTest({ as: "v1", real: true, plugspan: false, config, env: registry.env })
  await host.turn("hi")
  registry.publish("moving", "2.0.0", files)
  await host.api("POST", "/global/dispose")
  await host.turn("hi")
  expect(registry.downloads).toEqual(["moving@1.0.0"])
  expect(await rulesIn(host.directory)).toEqual(["unpinned-plugin"])
})

test("git-install: OpenCode 2 cannot add a git package that has a build script", async () => {
  const binary = path.join(packageRoot, `node_modules/@opencode/cli-${process.platform}-${process.arch}/bin/opencode`)
  const add = async (scripts: object) => {
    const user = computer(
      {
        "~/p/package.json": { name: "p", version: "1.0.0", main: "index.js", keywords: ["opencode-plugin"], scripts },
        "~/p/index.js": 'export default { id: "p", setup() {} }',
        "~/p/README.md": "opencode plugin add git+file:///p",
      },
      { ...registry.env, OPENCODE_DISABLE_MODELS_FETCH: "1", OPENCODE_DISABLE_AUTOUPDATE: "1" },
    )
    commitAll(user.at("~/p"))
    await user.run(binary, ["plugin", "add", `git+file://${user.at("~/p")}`])
    const folder = user.at("~/.config/opencode")
    const added = fs.existsSync(folder) && fs.readdirSync(folder).some((name) => name.startsWith("opencode.json"))
    return { added, rules: await rulesIn(user.at("~/p")) }
  }
  expect(await add({ bundle: "true" })).toEqual({ added: true, rules: [] })
  expect(await add({ build: "true" })).toEqual({ added: false, rules: ["git-install"] })
})
