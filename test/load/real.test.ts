import fs from "node:fs"
import { expect, test } from "vitest"
import { computer } from "../support/computer.ts"
import { hostForTest, MARK } from "../support/hosts.ts"
import { sharedRegistry } from "../support/registry.ts"

const registry = sharedRegistry()
const v1 = (tag) =>
  `${MARK}export const Plugin = async (_, options) => (mark([${JSON.stringify(tag)}, options?.from].join(" ").trim()), {})`
const v2 = (id) =>
  `${MARK}export default { id: "${id}", setup(ctx) { if (ctx.tool) mark(["${id}", ctx.options.from].join(" ").trim()) } }`
const dual = (id) =>
  `${MARK}export default { id: "${id}", server: async () => (mark("${id}"), {}), setup(ctx) { if (ctx.tool) mark("${id}") } }`
const tagged = (make, files) => Object.fromEntries(Object.entries(files).map(([file, tag]) => [file, make(tag)]))

async function startedOn(as, options) {
  const host = await hostForTest({ as, real: true, ...options, env: { ...registry.env, ...options.env } })
  await host.turn()
  return host
}

test("OpenCode 1's plugins start on OpenCode 2 in the order and with the options that OpenCode 1 gives them", async () => {
  registry.publish("old", "1.0.0", { "index.js": v1("old 1") })
  registry.publish("old", "2.0.0", { "index.js": v1("old 2") })
  const options = {
    globalConfig: { plugin: [["old", { from: "global" }], "./listed.js"] },
    env: { OPENCODE_CONFIG: "extra/custom.json", OPENCODE_CONFIG_CONTENT: '{ "plugin": ["./lib/inline.js"] }' },
    files: {
      "opencode.json": { plugin: [["old@1.0.0", { from: "json" }], "./.opencode/plugins/z.ts"] },
      "opencode.jsonc": '\uFEFF{ // comment\r\n "plugin": [["./lib/package", { "from": "jsonc" }],] }',
      "extra/custom.json": { plugin: ["../lib/custom.js"] },
      ".opencode/opencode.json": { plugin: ["../lib/dot.js"] },
      "lib/package/package.json": { exports: { ".": "./absent.js", "./server": "./entry.js" } },
      ...tagged(v1, {
        "~/.config/opencode/listed.js": "listed",
        "~/.config/opencode/plugins/g.js": "global folder",
        "~/.opencode/plugin/h.js": "home folder",
        "lib/package/entry.js": "package",
        "lib/custom.js": "custom",
        "lib/inline.js": "inline",
        "lib/dot.js": "dot",
        ".opencode/plugins/z.ts": "z",
        ".opencode/plugins/ignored.mjs": "mjs",
        ".opencode/plugins/ignored/index.js": "subfolder",
      }),
    },
  }
  const expected = [
    "listed",
    "custom",
    "old 1 json",
    "package jsonc",
    "global folder",
    "dot",
    "z",
    "home folder",
    "inline",
  ]
  expect((await startedOn("v1", { ...options, plugspan: false })).marks()).toEqual(expected)

  // OpenCode 2 has tried this file, and failed, by the time that its dependency is installed.
  registry.publish("dependency", "1.0.0", { "index.js": "" })
  const needy = {
    ".opencode/package.json": { dependencies: { dependency: "1" } },
    ".opencode/plugins/z.ts": `import "dependency"\n${v1("z")}`,
  }
  expect((await startedOn("v2", { ...options, files: { ...options.files, ...needy } })).marks()).toEqual(expected)
})

test("OpenCode 2's plugins start on OpenCode 1 in the order and with the options that OpenCode 2 gives them", async () => {
  const options = {
    globalConfig: { plugins: ["./listed", "-off.*"] },
    files: {
      "opencode.json": {
        plugins: [{ package: "./lib/package", options: { from: "first" } }, "./lib/file.js", "off.back"],
        policies: [{ action: "plugin.use", resource: "*/denied.js", effect: "deny" }],
      },
      ".opencode/opencode.jsonc": { plugins: ["../lib/dot", { package: "../lib/package", options: { from: "last" } }] },
      "lib/package/package.json": { name: "p", type: "module", exports: { ".": { bun: "./entry.js" } } },
      ...tagged(v2, {
        "~/.config/opencode/listed/index.js": "listed",
        "~/.config/opencode/plugins/g.js": "global",
        "lib/package/entry.js": "package",
        "lib/file.js": "file",
        "lib/dot/server.ts": "dot",
        ".opencode/plugin/z.js": "z",
        ".opencode/plugins/a/index.ts": "a",
        ".opencode/plugins/b.js": "off.back",
        ".opencode/plugins/c.js": "off.stays",
        ".opencode/plugins/denied.js": "denied",
      }),
    },
  }
  const expected = ["global", "z", "a", "off.back", "listed", "package last", "dot"]
  expect((await startedOn("v2", { ...options, plugspan: false })).marks()).toEqual(expected)
  expect((await startedOn("v1", options)).marks()).toEqual(expected)
})

test("after setup and disable, OpenCode 2 has no failed plugin, each runs once on both, and a denial holds", async () => {
  registry.publish("legacy", "1.0.0", { "index.js": v1("legacy") })
  const files = {
    "opencode.json": {
      plugin: ["legacy", "./off.js"],
      policies: [{ action: "plugin.use", resource: "*/denied.js", effect: "deny" }],
    },
    "off.js": v1("off"),
    ".opencode/plugins/both.js": dual("both"),
    ".opencode/plugins/denied.js": v1("denied"),
    ".opencode/plugins/local.js": v1("local"),
    ".opencode/plugins/new.js": v2("new"),
  }
  const user = computer(files, registry.env)
  for (const args of [
    ["setup", "--project"],
    ["disable", "off"],
  ])
    expect(await user.plugspan(...args)).toMatchObject({ code: 0 })
  const options = { plugspan: false, files: { ...files, "opencode.json": user.read("opencode.json") } }

  const onV2 = await startedOn("v2", options)
  const { data } = await onV2.api("GET", "/api/plugin")
  expect(
    data.filter(({ source }) => source.type !== "builtin").map(({ id, state }) => `${id} ${state.status}`),
  ).toEqual(["both active", "new active", "plugspan active"])
  expect(onV2.marks()).toEqual(["both", "new", "legacy", "local"])
  expect(fs.readdirSync(`${onV2.home}/.cache/opencode/npm`)).toEqual(["legacy@latest"])
  // OpenCode 1 has no policies.
  expect((await startedOn("v1", options)).marks().toSorted()).toEqual(["both", "denied", "legacy", "local", "new"])
})
