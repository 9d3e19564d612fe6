import fs from "node:fs"
import { pathToFileURL } from "node:url"
import { expect, test } from "vitest"
import { loadV1 } from "../../src/load/index.ts"
import { findBinary } from "../../src/testing/real/binary.ts"
import { commitAll, computer } from "../support/computer.ts"
import { sharedRegistry } from "../support/registry.ts"
import { causes, started, v1 } from "./plugins.ts"

const OPENCODE_2 = await findBinary("v2")
const registry = sharedRegistry()
const SCRIPTS = { scripts: { prepare: "exit 1", postinstall: "exit 1" } }
registry.publish("@acme/a", "1.0.0", { "index.js": v1("a1") }, SCRIPTS)
registry.publish("@acme/a", "2.0.0", { "index.js": v1("a2") }, SCRIPTS)
registry.publish("once", "1.0.0", { "index.js": v1("once") })

test.each(["npm", "OpenCode alone"])("names, versions and git URLs work on the first run, with %s", async (manager) => {
  const { place, at, write, env } = computer(
    { "~/repo/package.json": { name: "g", version: "1.0.0", main: "i.js", ...SCRIPTS }, "~/repo/i.js": v1("git") },
    registry.env,
  )
  commitAll(at("~/repo"))
  write({
    "~/.config/opencode/opencode.json": { plugin: ["@acme/a"] },
    "opencode.json": { plugin: [`git+${pathToFileURL(at("~/repo"))}`, ["@acme/a@1.0.0", { n: 1 }], "absent"] },
  })
  fs.mkdirSync(at("~/.opencode/bin"), { recursive: true })
  fs.symlinkSync(OPENCODE_2, at("~/.opencode/bin/opencode"))
  if (manager !== "npm") {
    fs.symlinkSync(
      env
        .PATH!.split(":")
        .map((folder) => `${folder}/git`)
        .find(fs.existsSync)!,
      at("~/.opencode/bin/git"),
    )
    env.PATH = at("~/.opencode/bin")
  }
  const loaded = await loadV1({ ...place, inside: "v2" })
  expect(causes(loaded)).toEqual({ absent: expect.stringMatching(/^absent could not be installed: .*404/) })
  expect(await started(loaded)).toEqual([{ tag: "git" }, { tag: "a1", n: 1 }])
})

test("starts at the same time install a package once", async () => {
  const { place, at } = computer({ "opencode.json": { plugin: ["once"] } }, registry.env)
  const progress: string[] = []
  const loads = await Promise.all(
    [1, 2, 3].map(() => loadV1({ ...place, inside: "v2", progress: (line) => progress.push(line) })),
  )
  expect(await Promise.all(loads.map(started))).toEqual([1, 2, 3].map(() => [{ tag: "once" }]))
  expect(progress).toEqual(["Installing once"])
  expect(
    fs.readdirSync(at("~/.cache/opencode"), { recursive: true }).filter((name) => /plugspan/.test(`${name}`)),
  ).toEqual([])
})

test("OpenCode 1's copy serves when the package cannot be installed", async () => {
  const folder = "~/.cache/opencode/packages/gone@latest/node_modules/gone"
  const files = {
    "opencode.json": { plugin: ["gone"] },
    [`${folder}/package.json`]: { type: "module" },
    [`${folder}/index.js`]: v1("kept"),
  }
  expect(await started(await loadV1({ ...computer(files, registry.env).place, inside: "v2" }))).toEqual([
    { tag: "kept" },
  ])
})
