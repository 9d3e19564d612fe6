import fs from "node:fs"
import path from "node:path"
import { pathToFileURL } from "node:url"
import { describe, expect, test } from "vitest"
import { parseJsonc } from "../../src/load/jsonc.ts"
import { packageRoot } from "../../src/platform/package.ts"
import { findBinary } from "../../src/testing/real/binary.ts"
import { dual, v1, v2 } from "../load/plugins.ts"
import { commitAll, computer } from "../support/computer.ts"
import { sharedRegistry } from "../support/registry.ts"

const OPENCODE_2 = await findBinary("v2")
const registry = sharedRegistry()
registry.publish("old", "1.0.0", { "index.js": v1("old") })
registry.publish("old", "1.1.0", { "index.js": v1("old") })
registry.publish("new", "1.0.0", { "index.js": v2("acme.new") })
registry.publish("library", "1.0.0", {}, { main: undefined })

const GLOBAL = "~/.config/opencode/opencode.jsonc"
const SELF = pathToFileURL(packageRoot).href

/** A computer with OpenCode 2 installed. `ok` runs a command that must succeed. */
function user(files = {}) {
  const pc = computer(files, registry.env)
  fs.mkdirSync(pc.at("~/.opencode/bin"), { recursive: true })
  fs.symlinkSync(OPENCODE_2, pc.at("~/.opencode/bin/opencode"))
  pc.env.PATH = pc.env
    .PATH!.split(path.delimiter)
    .filter((folder) => !fs.existsSync(`${folder}/opencode`))
    .join(path.delimiter)
  const ok = async (...args) => {
    const { code, out, err } = await pc.plugspan(...args)
    expect(code, err).toBe(0)
    return out
  }
  const json = async (...args) => JSON.parse(await ok(...args, "--json")).plugins
  const states = async (...args) =>
    Object.fromEntries((await json("list", ...args)).map(({ id, state }) => [id, state]))
  return { ...pc, ok, json, states, config: (file = GLOBAL) => parseJsonc(pc.read(file)) }
}

describe("add and remove", () => {
  test("they edit the file that the user has, and nothing else in it", async () => {
    const before =
      '\uFEFF{\r\n\t// mine\r\n\t"model": "{env:MODEL}",\r\n\t"plugin": [\r\n\t\t["old@1.0.0", { "n": 1 }], // why\r\n\t],\r\n}\r\n'
    const { ok, plugspan, read, at } = user({ "~/dotfiles/config": before, "~/.config/opencode/x": "" })
    fs.chmodSync(at("~/dotfiles/config"), 0o600)
    fs.symlinkSync(at("~/dotfiles/config"), at(GLOBAL))
    const added = await plugspan("add", "old@1.1.0", "new")
    expect(added.err).toContain("Installing old@1.1.0")
    expect(added.out).toMatch(/new on OpenCode 2: native/)
    expect(added.out).toMatch(/old on OpenCode 2: failed, it needs plugspan/)
    expect(read("~/dotfiles/config")).toBe(
      before.replace("1.0.0", "1.1.0").replace("],\r\n}", '],\r\n\t"plugins": ["new"],\r\n}'),
    )
    await ok("remove", "acme.new", "old")
    expect(read(GLOBAL)).toContain('"plugin": [\r\n\t\t// why\r\n\t],\r\n\t"plugins": [],')
    expect(fs.statSync(at(GLOBAL)).mode & 0o777).toBe(0o600)
    expect(fs.readdirSync(at("~/.config/opencode"))).toEqual(["opencode.jsonc", "x"])
  })

  test("a path is written relative to the project's config, once", async () => {
    const { ok, config } = user({ "lib/p.ts": v1("p"), ".opencode/opencode.json": {} })
    await ok("add", "-p", "lib/p.ts")
    expect(await ok("add", "-p", "./lib/p.ts")).toContain("Nothing to change")
    expect(config(".opencode/opencode.json")).toEqual({ plugin: ["../lib/p.ts"] })
  })

  test("a new global list keeps the plugins of config.json, which it replaces", async () => {
    const { ok, config } = user({ "~/.config/opencode/config.json": { plugin: ["first"] } })
    await ok("enable", "audit")
    expect(config("~/.config/opencode/opencode.json").plugin).toEqual(["first", [SELF, { audit: true }]])
  })

  test.each([
    ['{ "plugin": [ }', ["add", "old"], /opencode.jsonc: \w+ at line 1.*left as it is/],
    ['{ "plugin": [ }', ["setup"], /left as it is/],
    ['{ "plugin": "old" }', ["enable", "audit"], /"plugin" must be a list/],
    ["{}", ["add", "absent"], /absent could not be installed: .*404/],
    ["{}", ["add", "library"], /not a plugin/],
    ["{}", ["add", "./absent.ts"], /does not exist/],
    ['{ "plugin": ["older"] }', ["remove", "oldre"], /Did you mean "older"/],
  ])("%s is untouched when %j fails", async (text, args, message) => {
    const { plugspan, read } = user({ [GLOBAL]: text })
    expect(await plugspan(...args)).toMatchObject({ code: 2, err: expect.stringMatching(message) })
    expect(read(GLOBAL)).toBe(text)
  })
})

test("list shows each plugin on each OpenCode, also past one that ends the process", async () => {
  const { json, states, ok } = user({
    [GLOBAL]: {
      plugin: [SELF, "old@1.0.0"],
      policies: [{ action: "plugin.use", resource: "*/denied.js", effect: "deny" }],
    },
    ".opencode/plugins/both.js": dual("both", `console.log("noise")`),
    ".opencode/plugins/new.js": v2("new"),
    ".opencode/plugins/denied.js": v1("denied"),
    ".opencode/plugins/exits.js": "process.exit(3)",
  })
  const rows = await json("list")
  expect(rows).toContainEqual({
    host: "v2",
    id: "old",
    version: "1.0.0",
    source: "old@1.0.0",
    scope: "global",
    api: "v1",
    state: "bridged",
  })
  expect(rows.find(({ id }) => id.endsWith("exits.js"))).toMatchObject({
    state: "failed",
    detail: expect.stringContaining("code 3"),
  })
  expect(rows.find(({ id }) => id.endsWith("denied.js")).state).toBe("off")
  expect(await states("--as", "v1")).toMatchObject({
    plugspan: "native",
    old: "native",
    both: "native",
    new: "bridged",
    ".opencode/plugins/denied.js": "native",
  })
  expect(await ok("list", "-p")).toMatch(/^both +- +\.opencode\/plugins\/both\.js +project +dual +native$/m)
})

test("update follows tags, ranges and branches, and leaves pins", async () => {
  for (const name of ["tag", "range", "pin"]) registry.publish(name, "1.0.0", { "index.js": v1(name) })
  const { ok, json, read, at, write } = user({
    "~/repo/package.json": { name: "repo", version: "1.0.0" },
    "~/repo/index.js": v1("git"),
  })
  const first = commitAll(at("~/repo")).slice(0, 7)
  write({ [GLOBAL]: { plugin: [SELF, "tag", "range@^1.0.0", "pin@1.0.0", `git+${pathToFileURL(at("~/repo"))}#main`] } })
  await ok("setup")
  for (const name of ["tag", "range", "pin"])
    for (const version of ["1.10.0", "1.9.0", "2.0.0"])
      registry.publish(name, version, { "index.js": name === "tag" ? v2(name) : v1(name) })
  write({ "~/repo/index.js": v1("git 2") })
  const second = commitAll(at("~/repo")).slice(0, 7)
  const versions = (rows) => rows.map(({ installed, available, status }) => `${installed} ${available} ${status}`)
  expect(versions(await json("check"))).toEqual([
    "1.0.0 2.0.0 outdated",
    "1.0.0 1.10.0 outdated",
    "1.0.0 2.0.0 pinned",
    `${first} ${second} outdated`,
  ])
  await ok("update")
  const listed = (await json("list")).slice(1).map(({ version, state }) => `${version} ${state}`)
  expect(listed).toEqual(["2.0.0 native", "1.10.0 bridged", "1.0.0 bridged", "1.0.0 bridged"])
  expect(versions(await json("check", `git+${pathToFileURL(at("~/repo"))}#main`))).toEqual([
    `${second} ${second} current`,
  ])
  expect(read(GLOBAL)).toContain('"pin@1.0.0"')
})

describe("disable and enable", () => {
  test("each kind of plugin goes off on both OpenCodes, and comes back as it was", async () => {
    const before = `{\n  "plugin": [\n    "${SELF}",\n    ["./lib/old.js", { /* mine */ "key": "{env:KEY}" }],\n    "./lib/both"\n  ],\n  "plugins": []\n}\n`
    const { ok, states, read } = user({
      "opencode.json": before,
      "lib/old.js": v1("old"),
      "lib/both/index.js": dual("acme.both"),
      ".opencode/plugins/file.js": v1("file"),
      ".opencode/plugins/new.js": v2("acme.new"),
    })
    const on = await states()
    await ok("disable", "acme.both", "old", "file", "acme.new")
    expect(await ok("disable", "old", "file", "new")).toBe("Nothing to change.\n".repeat(3))
    for (const host of ["v1", "v2"])
      expect(Object.values(await states("--as", host))).toEqual(["native", "off", "off", "off", "off"])
    await ok("enable", "old", "acme.both", "file", "acme.new")
    expect([await states(), read("opencode.json")]).toEqual([on, before])
  })

  test("a built-in keeps its settings while it is off, and a project starts from the global options", async () => {
    const { ok, config } = user({ [GLOBAL]: { plugins: [{ package: "plugspan@1", options: { audit: { days: 3 } } }] } })
    await ok("disable", "audit")
    expect(config().plugins[0].options).toEqual({ audit: false })
    await ok("enable", "audit", "guard")
    await ok("disable", "-p", "guard")
    expect(config()).toEqual({ plugins: [{ package: "plugspan@1", options: { audit: { days: 3 }, guard: true } }] })
    expect(config("opencode.json").plugin).toEqual([["plugspan@1", { audit: { days: 3 }, guard: false }]])
  })

  test("enable undoes a wildcard by id, and not a policy", async () => {
    const policies = [{ action: "plugin.use", resource: "*/b.js", effect: "deny" }]
    const files = { ".opencode/plugins/a.js": v2("acme.a"), ".opencode/plugins/b.js": v2("b") }
    const { ok, plugspan, config } = user({ ...files, [GLOBAL]: { plugins: ["-acme.*"], policies } })
    await ok("enable", "a")
    expect(config().plugins).toEqual(["-acme.*", "acme.a"])
    expect((await plugspan("enable", "b")).err).toMatch(/a policy in .* denies b/)
  })
})

describe("setup", () => {
  const files = { ".opencode/plugins/old.js": v1("old"), ".opencode/plugins/new.js": v2("new") }

  test("it shows the changes, makes them once, and restores the file", async () => {
    const before = '// mine\n{"model":"a/b"}'
    const { ok, read, states } = user({ ...files, [GLOBAL]: before })
    expect(await ok("setup", "--dry-run")).toMatch(/Found OpenCode 2\.[^]*\+ plugin: "file:[^]*\+ policies: .*old\.js/)
    expect(read(GLOBAL)).toBe(before)
    await ok("setup")
    expect(await states()).toEqual({ plugspan: "native", new: "native", ".opencode/plugins/old.js": "bridged" })
    expect(await ok("setup")).toContain("Nothing to change")
    await ok("setup", "--undo")
    expect(read(GLOBAL)).toBe(before)
  })

  test("undo deletes a file that setup made, but keeps what the user has added since", async () => {
    const { ok, read, write, at, config } = user(files)
    await ok("setup", "--project", "--spec", "plugspan")
    expect(config("opencode.json").policies[0].resource).toBe("*/.opencode/plugins/old.js")
    await ok("setup", "--undo")
    expect(fs.existsSync(at("opencode.json"))).toBe(false)
    await ok("setup", "--project")
    write({ "opencode.json": read("opencode.json").replace("{", '{ "model": "a/b",') })
    await ok("setup", "--undo")
    expect(config("opencode.json")).toEqual({ model: "a/b", $schema: expect.any(String), plugin: [] })
  })

  test("a URL that a policy cannot single out gets no mark", async () => {
    const { ok, at, write, config } = user({
      "~/a@b/package.json": { name: "p", version: "1.0.0" },
      "~/a@b/index.js": v1("p"),
    })
    commitAll(at("~/a@b"))
    write({ [GLOBAL]: { plugin: [`git+${pathToFileURL(at("~/a@b"))}`] } })
    expect(await ok("setup")).toContain("plugspan will run git+file:")
    expect(config().policies).toBeUndefined()
  })

  test("removing plugspan removes its policies and none of the user's", async () => {
    const policies = [{ action: "plugin.use", resource: "other", effect: "deny" }]
    const { ok, config } = user({ ...files, [GLOBAL]: { policies } })
    await ok("setup")
    await ok("remove", "plugspan")
    expect(config()).toEqual({ policies, plugin: [] })
  })
})
