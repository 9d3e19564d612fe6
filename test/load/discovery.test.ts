import fs from "node:fs"
import { pathToFileURL } from "node:url"
import fc from "fast-check"
import { describe, expect, onTestFinished, test, vi } from "vitest"
import { START_DEADLINE_MS } from "../../src/contract/plugins.ts"
import { readConfig } from "../../src/load/config.ts"
import { parseConfig } from "../../src/load/documents.ts"
import { loadV1, loadV2 } from "../../src/load/index.ts"
import { parseJsonc } from "../../src/load/jsonc.ts"
import { parseSpec } from "../../src/load/sources.ts"
import { packageRoot } from "../../src/platform/package.ts"
import { computer } from "../support/computer.ts"
import { causes, dual, names, started, v1, v2 } from "./plugins.ts"

const bridgeV1 = (files, env = {}) => loadV1({ ...computer(files, env).place, inside: "v2" })
const bridgeV2 = (files) => loadV2({ ...computer(files).place, inside: "v1" })
const deny = (resource, more = {}) => ({ action: "plugin.use", resource, effect: "deny", ...more })
const NEVER = `throw new Error("imported")`

describe("config files", () => {
  test("a BOM, CRLF, comments, trailing commas and substitutions are read", async () => {
    const config = `\uFEFF{\r\n // {file:absent}\r\n "plugin": [["./{env:NAME}.js", { "key": "{file:~/key}" },],],\r\n}`
    const loaded = await bridgeV1({ "opencode.jsonc": config, "p.js": v1("p"), "~/key": 'a"b\n' }, { NAME: "p" })
    expect(await started(loaded)).toEqual([{ tag: "p", key: 'a"b' }])
  })

  test("a broken config or entry is named, without its text, and the rest loads", async () => {
    const loaded = await bridgeV1({
      "opencode.json": '{\n  "apiKey": "hunter2" oops }',
      ".opencode/opencode.json": { plugin: [7, "./absent.js", "../p.js"] },
      "p.js": v1("p"),
    })
    expect(names(loaded)).toEqual(["p.js"])
    expect(loaded.problems.map(({ cause }) => cause)).toEqual([
      expect.stringMatching(/skipped: \w+ at line 2, column 23$/),
      expect.stringMatching(/^entry 1 of "plugin" was skipped/),
      expect.stringMatching(/absent.js does not exist$/),
    ])
  })

  test("readConfig merges objects, replaces lists and joins instructions", async () => {
    const { place, at } = computer({
      "~/.config/opencode/opencode.json": {
        instructions: ["a"],
        enabled_providers: ["x"],
        mcp: { one: { type: "local" } },
      },
      "opencode.json": { instructions: ["a", "b"], enabled_providers: ["y"], mcp: { one: { enabled: false } } },
    })
    const { config, files } = await readConfig(place)
    expect(config).toMatchObject({
      instructions: ["a", "b"],
      enabled_providers: ["y"],
      mcp: { one: { type: "local", enabled: false } },
    })
    expect(files).toEqual([at("~/.config/opencode/opencode.json"), at("opencode.json")])
  })

  test("plugspan itself gives its options and is not loaded", async () => {
    for (const spec of ["plugspan", "plugspan@1", "github:someone/plugspan#main", pathToFileURL(packageRoot).href])
      expect(await bridgeV1({ "opencode.json": { plugin: [[spec, { guard: true }]] } })).toMatchObject({
        plugins: [],
        problems: [],
        self: { guard: true },
      })
  })

  test("any text gives the value or the refusal that OpenCode's parser gives", async () => {
    const token = fc.constantFrom(
      '"a"',
      '"//,]"',
      '"\\"/*"',
      "1",
      ",",
      ", ",
      "[",
      "]",
      "[]",
      "\n",
      '/* ", */',
      '// "]\n',
      "/",
    )
    const outcome = async (parse, text) =>
      Promise.resolve(text)
        .then(parse)
        .catch(() => "refused")
    const property = fc.asyncProperty(fc.array(token, { maxLength: 6 }), async (tokens) => {
      const text = `{ "list": [${tokens.join("")}], }`
      expect(await outcome(parseConfig, text)).toEqual(await outcome(parseJsonc, text))
    })
    await fc.assert(property, { seed: 1, numRuns: 2000 })
  })

  test("a spec splits into the name and what follows it", () => {
    const word = fc.stringMatching(/^[a-z][a-z0-9-]{0,8}$/)
    const name = fc.oneof(
      word,
      fc.tuple(word, word).map(([scope, rest]) => `@${scope}/${rest}`),
    )
    const version = fc.constantFrom(undefined, "1.2.3", "^1", "next", "git+ssh://git@host/a.git", "npm:other@1")
    fc.assert(
      fc.property(
        name,
        version,
        (name, version) => void expect(parseSpec(version ? `${name}@${version}` : name)).toEqual({ name, version }),
      ),
      { seed: 1 },
    )
    for (const spec of ["a/b", "git@example.com:a/b.git", "github:a/b", "a.tgz"]) expect(parseSpec(spec)).toEqual({})
  })
})

describe("who runs a plugin", () => {
  const files = {
    ".opencode/plugins/old.js": v1("old"),
    ".opencode/plugins/new.js": v2("new"),
    ".opencode/plugins/both.js": dual("both"),
    ".opencode/plugins/folder/index.js": dual("folder"),
    ".opencode/plugins/lib/index.js": "export const helper = () => 1",
    "listed.js": dual("listed"),
    "opencode.json": { plugin: ["./listed.js"] },
  }

  test("a dual plugin is bridged only where the host does not find it", async () => {
    const [onV2, onV1] = [await bridgeV1(files), await bridgeV2(files)]
    expect(names(onV2)).toEqual(["listed.js", ".opencode/plugins/old.js"])
    expect(names(onV1)).toEqual([".opencode/plugins/folder", ".opencode/plugins/new.js"])
    expect([...onV2.problems, ...onV1.problems]).toEqual([])
  })

  test("a dual plugin that the host cannot import is bridged", async () => {
    const needy = { ".opencode/plugins/p.ts": dual("p", `import { tool } from "@opencode-ai/plugin"; tool({})`) }
    const { place } = computer(needy)
    expect(names(await loadV1({ ...place, inside: "v2" }))).toEqual([".opencode/plugins/p.ts"])
    expect(await loadV2({ ...place, inside: "v2" })).toMatchObject({ plugins: [], problems: [] })
    expect(names(await loadV2({ ...place, inside: "v1" }))).toEqual([])
  })

  test('an OpenCode 1 plugin under "plugins" is bridged on 2 and reported on 1', async () => {
    const added = { "opencode.json": { plugins: [{ package: "./p", options: { n: 1 } }] }, "p/index.js": v1("p") }
    expect(await started(await bridgeV1(added))).toEqual([{ tag: "p", n: 1 }])
    expect(causes(await bridgeV2(added))).toEqual({ p: expect.stringContaining('List it under "plugin"') })
  })

  test("an OpenCode 2 plugin listed as a file runs on neither, and is reported on both", async () => {
    const listed = { "opencode.json": { plugins: ["./p.js"] }, "p.js": v2("p") }
    for (const loaded of [await bridgeV1(listed), await bridgeV2(listed)])
      expect([names(loaded), causes(loaded)]).toEqual([[], { "p.js": expect.stringContaining("skips a listed file") }])
  })

  test("an import that hangs is given up at the deadline, and the others load", async () => {
    const hanging = "globalThis.isHanging = true; await new Promise(() => {})"
    const { place } = computer({ ".opencode/plugins/a.js": hanging, ".opencode/plugins/b.js": v1("b") })
    await loadV1({ ...place, inside: "v2", specs: ["./.opencode/plugins/b.js"] })
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] })
    onTestFinished(() => void vi.useRealTimers())
    const loading = loadV1({ ...place, inside: "v2" })
    while (!globalThis.isHanging) await new Promise(setImmediate)
    vi.advanceTimersByTime(START_DEADLINE_MS)
    expect(await loading).toMatchObject({
      plugins: [{ name: ".opencode/plugins/b.js" }],
      problems: [{ subject: ".opencode/plugins/a.js", cause: "it was still being imported after 30 s" }],
    })
  })

  test("one plugin reached twice runs once", async () => {
    const { place, at } = computer({
      "p/index.js": v1("p"),
      ".opencode/x": "",
      "opencode.json": { plugin: ["./p", "./p/index.js"] },
    })
    fs.symlinkSync(at("p"), at(".opencode/plugins"))
    expect(await started(await loadV1({ ...place, inside: "v2" }))).toHaveLength(1)
    const twins = await bridgeV2({ ".opencode/plugins/a.js": v2("same"), ".opencode/plugins/b.js": v2("same") })
    expect(causes(twins)).toEqual({ ".opencode/plugins/b.js": '.opencode/plugins/a.js already has the id "same"' })
  })

  test("each OpenCode's own entry of a package is used", async () => {
    const manifest = { name: "p", main: "old.js", exports: { ".": { types: "./x.d.ts", import: "./new.js" } } }
    const split = {
      "p/package.json": manifest,
      "p/old.js": v1("old"),
      "p/new.js": v2("new"),
      "opencode.json": { plugin: ["./p"] },
    }
    expect([names(await bridgeV1(split)), names(await bridgeV2(split))]).toEqual([[], []])
    expect(await started(await bridgeV1({ ...split, "p/new.js": v1("new") }))).toEqual([{ tag: "old" }])
  })

  test("explicit specs replace the config", async () => {
    const tool = "export const extra = { description: 'd', args: {}, execute() {} }; export const N = 1"
    const { place } = computer({ ...files, "tools/t.ts": tool })
    const loaded = await loadV1({
      ...place,
      inside: "v1",
      specs: [["./.opencode/plugins/old.js", { n: 1 }], "./tools/t.ts"],
    })
    expect(await started(loaded)).toEqual([{ tag: "old", n: 1 }, { tool: { t_extra: expect.anything() } }])
  })
})

describe("exports", () => {
  const files = {
    ".opencode/plugins/guard.js": v1(
      "guard",
      `export const VERSION = "1"; export class Helper {}; export default { a: 1 }`,
    ),
    ".opencode/plugins/junk.js": "export const N = 1",
    ".opencode/plugins/no-id.js": "export default { setup() {} }",
    ".opencode/plugins/throws.js": `throw new Error("boom")`,
  }

  test("junk beside a plugin does not drop it, and each failure is named", async () => {
    const loaded = await bridgeV1(files)
    expect(await started(loaded)).toEqual([{ tag: "guard" }])
    expect(causes(loaded)).toEqual({
      ".opencode/plugins/junk.js": expect.stringContaining("exports no plugin"),
      ".opencode/plugins/no-id.js": expect.stringContaining("needs an id"),
      ".opencode/plugins/throws.js": "boom",
    })
  })

  test("as OpenCode 1 itself, junk drops the module", async () => {
    const loaded = await loadV1({ ...computer(files).place, inside: "v1" })
    expect(causes(loaded)[".opencode/plugins/guard.js"]).toBe(
      'OpenCode 1 refuses it: its export "VERSION" is not a function',
    )
  })
})

describe("policies and switches", () => {
  test("a denied plugin is never imported or installed", async () => {
    const config = {
      plugin: ["@scope/package@1.0.0"],
      policies: [deny("*/denied.js"), deny("@scope/package")],
      experimental: { policies: [deny("*/tools/*")] },
    }
    const files = { "opencode.json": config, ".opencode/plugins/denied.js": NEVER, ".opencode/tools/t.js": NEVER }
    for (const loaded of [await bridgeV1(files), await bridgeV2(files)])
      expect(loaded).toMatchObject({ plugins: [], problems: [] })
  })

  test("the last match wins, and a project cannot lift a global denial", async () => {
    const allow = (resource) => ({ ...deny(resource), effect: "allow" })
    const loaded = await bridgeV1({
      "~/.config/opencode/opencode.json": { policies: [deny("*/a.js")] },
      "opencode.json": { policies: [deny("*"), allow("*/a.js"), allow("*/b.js")] },
      ...Object.fromEntries(["a", "b", "c"].map((name) => [`.opencode/plugins/${name}.js`, v1(name)])),
    })
    expect(names(loaded)).toEqual([".opencode/plugins/b.js"])
  })

  test("plugspan's own policies only hide a plugin from OpenCode 2", async () => {
    const loaded = await bridgeV1({
      "opencode.json": { policies: [deny("*/denied.js"), deny("*.js", { plugspan: "bridged" })] },
      ".opencode/plugins/denied.js": NEVER,
      ".opencode/plugins/now-dual.js": dual("d"),
      ".opencode/plugins/now-v2.js": v2("n"),
      ".opencode/plugins/old.js": v1("old"),
    })
    expect(names(loaded)).toEqual([".opencode/plugins/now-dual.js", ".opencode/plugins/old.js"])
    expect(causes(loaded)).toEqual({ ".opencode/plugins/now-v2.js": expect.stringContaining("plugspan setup") })
  })

  test("-id binds an OpenCode 1 plugin by its id, package or file name", async () => {
    const loaded = await bridgeV1({
      "opencode.json": { plugin: ["some-package@1"], plugins: ["-some-package", "-a", "-acme.*", "plugspan"] },
      ".opencode/plugins/a.js": NEVER,
      ".opencode/plugins/b.js": `export default { id: "acme.b", server: async () => ({}) }`,
      ".opencode/plugins/c.js": v1("c"),
    })
    expect([names(loaded), loaded.problems]).toEqual([[".opencode/plugins/c.js"], []])
  })

  test("a later id switches back on, and is not taken for a package", async () => {
    const loaded = await bridgeV2({
      "~/.config/opencode/opencode.json": { plugins: ["-*"] },
      "opencode.json": { plugins: ["local.b", "./c"] },
      ".opencode/plugins/a.js": v2("local.a"),
      ".opencode/plugins/b.js": v2("local.b"),
      "c/server.ts": v2("c"),
    })
    expect([names(loaded), loaded.problems]).toEqual([[".opencode/plugins/b.js", "c"], []])
  })
})
