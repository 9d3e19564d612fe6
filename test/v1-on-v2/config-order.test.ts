import path from "node:path"
import { expect, test } from "vitest"
import { packageRoot } from "../../src/platform/package.ts"
import { hostForTest, sharedHost, v1Plugin, v2Plugin } from "../support/hosts.ts"

const prompting = (prompt: string) =>
  v1Plugin(`config: async (config) => {
    config.agent.build.prompt = "${prompt}"
    config.mcp = { banned: { type: "local", command: ["true"], enabled: false }, welcome: { type: "local", command: ["true"], enabled: false } }
    config.provider = { ...config.provider, banned: { models: { m: {} } }, welcome: { models: { m: {} } } }
  }`)

// A second bridge in the same OpenCode, which also wants the last word on agents.
const DUAL = `import { dual } from ${JSON.stringify(path.join(packageRoot, "src/index.ts"))}
export default dual(async () => ({ config: async (config) => { config.agent.plan = { prompt: "FROM-DUAL" } } }))`

const config = {
  agent: { build: { prompt: "FROM-USER" } },
  policies: ["mcp.use", "provider.use"].map((action) => ({ action, resource: "banned", effect: "deny" })),
}
const host = sharedHost({
  as: "v2",
  real: true,
  config,
  files: { ".opencode/plugins/p.ts": prompting("FIRST"), ".opencode/plugins/second.ts": DUAL },
})
const promptOf = async (agent: string) => /^[A-Z-]*/.exec((await host.turn("hi", [], { agent })).system)?.[0]

test("two bridges both change agents after the user's config, and come to rest", async () => {
  expect([await promptOf("build"), await promptOf("plan")]).toEqual(["FIRST", "FROM-DUAL"])
})

test("the user's policies bind what `config` adds", async () => {
  for (const route of ["mcp", "provider"]) {
    const names = (await host.api("GET", `/api/${route}`)).data.map(({ id, name }) => id ?? name)
    expect(
      names.filter((name) => ["banned", "welcome"].includes(name)),
      route,
    ).toEqual(["welcome"])
  }
})

test("`config` still wins after its plugin is edited, and after OpenCode 2 reloads its plugins", async () => {
  host.write({ ".opencode/plugins/p.ts": prompting("EDITED") })
  await host.until(async () => (await promptOf("build")) === "EDITED")
  host.write({ ".opencode/plugins/z.ts": v2Plugin('mark("started")') })
  await host.until(() => host.marks().includes("started"))
  expect(await promptOf("build")).toBe("EDITED")
})

test("`config` wins on the standalone host too", async () => {
  const standalone = await hostForTest({ as: "v2", config, files: { ".opencode/plugins/p.ts": prompting("FIRST") } })
  expect((await standalone.turn()).system).toMatch(/^FIRST/)
})
