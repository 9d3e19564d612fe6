import path from "node:path"
import { describe, expect, test } from "vitest"
import { watchPlugins } from "../../src/load/watch.ts"
import { loadV1 } from "../../src/load/index.ts"
import { packageRoot } from "../../src/platform/package.ts"
import { findBinary } from "../../src/testing/real/binary.ts"
import { computer } from "../support/computer.ts"
import { sharedRegistry } from "../support/registry.ts"

const OPENCODE_2 = await findBinary("v2")
const registry = sharedRegistry()
const SESSION = `${packageRoot}/test/load/fixtures/session.ts`
const counted = (name) => `;(globalThis.evaluated ??= []).push("${name}");\n`
const giving = (value, head = "") => `${head}\nexport const Plugin = async () => ${value}`

describe.each(["Node", "Bun"])("on %s", (runtime) => {
  async function session(files, steps = [{}]) {
    const { run } = computer(files, registry.env)
    const args = [SESSION, JSON.stringify(steps)]
    const { out, err } = await (runtime === "Bun"
      ? run(OPENCODE_2, ["--no-install", ...args], { BUN_BE_BUN: "1" })
      : run(process.execPath, ["--import", `${packageRoot}/register.js`, ...args]))
    expect(err).toBe("")
    return JSON.parse(out)
  }

  test("a plugin imports what it could on OpenCode 1", async () => {
    const [{ values, causes }] = await session({
      ".opencode/package.json": { dependencies: { "@opencode-ai/plugin": "1.19.5" } },
      ".opencode/lib/index.ts": `import { tool } from "@opencode-ai/plugin/tool"\nexport enum Kind { A = "a" }\nexport const schema = tool.schema.string()`,
      ".opencode/data.json": { n: 1 },
      ".opencode/plugins/a.ts": giving(
        `[Kind.A, schema.parse("s"), data.n, z.number().parse(2), import.meta.dir === __dirname, require("node:path").basename(__dirname), text]`,
        `import { Kind, schema } from "../lib"\nimport data from "../data.json"\nimport { z } from "zod"\nconst text = 'from "zod"'`,
      ),
      ".opencode/plugins/b.js": giving(`Object.keys(await import("@opencode-ai/plugin"))`, `import "../lib/index.js"`),
    })
    expect(causes).toEqual([])
    expect(values).toEqual([["a", "s", 1, 2, true, "plugins", 'from "zod"'], ["tool"]])
  })

  test("a package that was built for Bun gets its import.meta, and text files", async () => {
    const [{ values, causes }] = await session({
      "opencode.json": { plugin: ["./node_modules/built"] },
      "node_modules/built/package.json": { type: "module", main: "index.js" },
      "node_modules/built/a.txt": "é `text`\n",
      "node_modules/built/b.md": "# b",
      "node_modules/built/index.js": giving(
        `[a, b, load("node:path").sep, import.meta.file]`,
        `#!/usr/bin/env bun\nimport a from "./a.txt"\nimport b from "./b.md" with { type: "text" }\nvar load = import.meta.require`,
      ),
    })
    expect([values, causes]).toEqual([[["é `text`\n", "# b", path.sep, "index.js"]], []])
  })

  test.runIf(runtime === "Node")("a plugin that imports one of Bun's modules is said to need Bun", async () => {
    const [{ values, causes }] = await session({
      ".opencode/plugins/a.js": giving("0", 'import { Glob } from "bun"'),
      ".opencode/plugins/b.js": giving("0", 'import "bun:ffi"'),
      ".opencode/plugins/c.js": giving('import("bun:sqlite").catch(() => "does without")'),
    })
    expect(values).toEqual(["does without"])
    expect(causes).toEqual([
      expect.stringMatching(/it needs Bun, and this is Node: .*a\.js imports "bun"/),
      expect.stringContaining('b.js imports "bun:ffi"'),
    ])
  })

  test("a supplied package does not shadow an installed one", async () => {
    const plugin = giving("typeof tool", `import { tool } from "@opencode-ai/plugin"`)
    const [{ values }] = await session({
      "~/.config/opencode/plugins/a.ts": plugin,
      ".opencode/plugins/b.ts": plugin,
      ".opencode/node_modules/@opencode-ai/plugin/package.json": { type: "module", main: "index.js" },
      ".opencode/node_modules/@opencode-ai/plugin/index.js": "export const tool = 'installed'",
      "node_modules/needy/package.json": { type: "module", main: "index.js" },
      "node_modules/needy/index.js": `export * from "./inner.js"`,
      "node_modules/needy/inner.js": plugin,
      "opencode.json": { plugin: ["./node_modules/needy"] },
    })
    expect(values).toEqual(["function", "function", "string"])
  })

  test("an OpenCode 2 plugin gets its package, and effect on demand", async () => {
    registry.publish("effect", "4.1.0", { "index.js": "export const Effect = 'fetched'" })
    const [{ values, causes }] = await session(
      {
        ".opencode/plugins/a.ts": `import { Plugin, Provider, Model } from "@opencode/plugin"
          import { Error as ToolError } from "@opencode/plugin/promise/tool"
          import { Effect } from "effect"
          export default Plugin.define({ id: "a", setup: () =>
            [Model.Info.default(Provider.ID.make("p"), "m").providerID, new ToolError({ message: "no" })._tag, Effect] })`,
      },
      [{ api: "v2" }],
    )
    expect([values, causes]).toEqual([[["p", "Tool.Error", "fetched"]], []])
  })

  test("an edit to a plugin or its helper is imported, and nothing else is evaluated again", async () => {
    const steps = await session(
      {
        ".opencode/helper.ts": "export const n = 1",
        ".opencode/node_modules/dependency/index.js": counted("dependency"),
        ".opencode/plugins/a.ts": giving("n", `import "dependency"\nimport { n } from "../helper"\n${counted("a")}`),
        ".opencode/plugins/b.js": giving("0", counted("b")),
      },
      [
        { hostImports: ".opencode/plugins/b.js" },
        {},
        { write: { ".opencode/helper.ts": "export const n = 2" } },
        { write: { ".opencode/helper.ts": "\nexport const n = ;" } },
        { write: { ".opencode/helper.ts": "export const n = 3" } },
      ],
    )
    expect(steps).toEqual([
      { values: [1, 0], causes: [], evaluated: ["b", "dependency", "a"] },
      { values: [1, 0], causes: [], evaluated: [] },
      { values: [2, 0], causes: [], evaluated: ["a"] },
      { values: [0], causes: [expect.stringMatching(/helper\.ts:2:18: /)], evaluated: [] },
      { values: [3, 0], causes: [], evaluated: ["a"] },
    ])
  })

  test("dependencies are installed, also after the host's own import has failed", async () => {
    registry.publish(
      "@acme/word",
      "1.0.0",
      { "index.js": "export default 'word'" },
      { scripts: { postinstall: "exit 1" } },
    )
    const [{ values, causes }] = await session(
      {
        ".opencode/package.json": { dependencies: { "@acme/word": "1" } },
        ".opencode/plugins/a.js": giving("word", `import word from "@acme/word"`),
        ".opencode/plugins/b.js": giving("0", `import "absent"`),
      },
      [{ hostImports: runtime === "Bun" && ".opencode/plugins/a.js" }],
    )
    expect([values, causes]).toEqual([["word"], [expect.stringMatching(/Cannot find package 'absent'.*b\.js/)]])
  })
})

test.each([
  ["a helper is edited", { ".opencode/helper.ts": "export const n = 22" }],
  ["a plugin is added", { ".opencode/tools/new.ts": "" }],
  ["a config is made", { "opencode.json": {} }],
  ["a missing helper is made", { ".opencode/later/x.ts": "" }],
])("the watcher calls back when %s", async (_, change) => {
  const { place, write } = computer({
    ".opencode/helper.ts": "export const n = 1",
    ".opencode/plugins/a.ts": `import "../helper"; import "../later/x"`,
  })
  const { files } = await loadV1({ ...place, inside: "v2" })
  let calls = 0
  const stop = watchPlugins(files, () => calls++)
  write(change)
  await expect.poll(() => calls, { timeout: 60_000 }).toBe(1)
  stop()
})
