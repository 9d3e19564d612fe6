import fs from "node:fs"
import path from "node:path"
import { pathToFileURL } from "node:url"
import fc from "fast-check"
import { expect, test } from "vitest"
import { parseLine } from "../../src/doctor/opencode-log.ts"
import { packageRoot } from "../../src/platform/package.ts"
import { findBinary } from "../../src/testing/real/binary.ts"
import { computer } from "../support/computer.ts"
import { hostForTest } from "../support/hosts.ts"
import { sharedRegistry } from "../support/registry.ts"

const SELF = pathToFileURL(packageRoot).href
const registry = sharedRegistry()

const v1 = (hooks: string, head = "") => `${head}\nexport const P = async (ctx) => ({ ${hooks} })`
const v2 = (body: string, id = "p") => `export default { id: "${id}", async setup(ctx) { ${body} } }`
const TOOL = (name: string) => `tool: { ${name}: { description: "Does it", args: {}, execute: async () => "" } }`
const GUARD = v1(`"tool.execute.before": async () => {}`)
const inPlugins = (files: object) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`.opencode/plugins/${name}`, text]))

/** A computer whose only OpenCodes are these: a version for one that only tells it, or the path of a real one. */
function user(files: object, ...opencodes: string[]) {
  const pc = computer(files, registry.env)
  fs.mkdirSync(pc.at("~/bin"))
  for (const [index, opencode] of opencodes.entries()) {
    const command = pc.at(`~/bin/opencode${index ? 2 : ""}`)
    if (path.isAbsolute(opencode)) fs.symlinkSync(opencode, command)
    else fs.writeFileSync(command, `#!/bin/sh\necho ${opencode}\n`, { mode: 0o755 })
  }
  const others = pc.env.PATH!.split(path.delimiter).filter((folder) => !fs.existsSync(`${folder}/opencode`))
  pc.env.PATH = [pc.at("~/bin"), ...others].join(path.delimiter)
  async function doctor(...args: string[]) {
    const { code, out, err } = await pc.plugspan("doctor", "--json", "--timeout", "120", ...args)
    expect(out, err).not.toBe("")
    const hosts = JSON.parse(out).hosts.map((host) => ({
      ...host,
      plugin: Object.fromEntries(host.plugins.map((plugin) => [plugin.name.replace(".opencode/plugins/", ""), plugin])),
    }))
    return { code, out, hosts, ...hosts[0] }
  }
  return { ...pc, doctor }
}

const found = (check: string, text = "", more = {}) =>
  expect.objectContaining({ check, message: expect.stringContaining(text), ...more })
const checksOf = ({ findings }) => findings.filter(({ severity }) => severity !== "note").map(({ check }) => check)

test("for each OpenCode it shows how every plugin loads, with its hooks, tools and start time", async () => {
  const { code, hosts, out } = await user(
    {
      "opencode.json": {
        plugin: [
          [SELF, {}],
          ["./lib/listed.js", { key: "secret-option" }],
        ],
      },
      "lib/listed.js": v1(`"chat.message": async () => {}, ${TOOL("greet")}`),
      ...inPlugins({
        "new.js": v2(`await ctx.tool.hook("execute.before", () => {})
          await ctx.tool.transform((tools) => tools.add({ name: "twice", description: "Doubles", input: {}, execute() {} }))`),
        "parked.js.disabled": GUARD,
      }),
    },
    "2.2.5",
    "1.19.5",
  ).doctor()
  const states = hosts.map(({ version, plugins }) => [
    version,
    Object.fromEntries(plugins.map(({ name, state }) => [path.basename(name), state])),
  ])
  expect(states).toEqual([
    ["2.2.5", { plugspan: "native", "listed.js": "bridged", "new.js": "native", "parked.js": "off" }],
    ["1.19.5", { plugspan: "native", "listed.js": "native", "new.js": "bridged", "parked.js": "off" }],
  ])
  for (const { plugin } of hosts) {
    expect(plugin["lib/listed.js"]).toMatchObject({
      hooks: ["tool", "chat.message"],
      tools: ["greet"],
      startMs: expect.any(Number),
    })
    expect(plugin["new.js"]).toMatchObject({ hooks: ["tool.execute.before", "tool.transform"], tools: ["twice"] })
  }
  expect(hosts[0].plugin["lib/listed.js"].findings).toContainEqual(found("bridge-limit", "chat.message"))
  expect(hosts[1].plugin["new.js"].findings).toContainEqual(found("bridge-limit", "tool.execute.before"))
  expect(out).not.toContain("secret-option")
  expect(code).toBe(0)
})

test("it says why a plugin fails, and one that ends its process costs the others nothing", async () => {
  const { code, plugin, findings } = await user(
    {
      "opencode.json": { plugin: ["./gone.js", "no-such-package"], plugins: ["./lib/single.js"] },
      ".opencode/opencode.json": "{ broken",
      "~/.config/opencode/opencode.json": { plugin: [SELF] },
      "lib/single.js": v2("", "single"),
      ...inPlugins({
        "throws.js": "export const P = async () => { throw new Error('boom\\u001b[2J') }",
        "exits.js": "export const P = async () => process.exit(3)",
        "lacks.js": v1("", 'import "left-pad"'),
        "dead.js": v1(`"session.idle": async () => {}`),
        "wrong.js": v1(`"tool.execute.before": async (input, output) => { output.args = { ...output.args } }`),
        "a.js": v2("", "same"),
        "b.js": v2("", "same"),
      }),
    },
    await findBinary("v2"),
  ).doctor()
  expect(plugin["throws.js"].findings).toEqual([found("failed", "boom")])
  expect(plugin["exits.js"].findings).toEqual([found("failed", "code 3")])
  expect(plugin["lacks.js"].findings).toEqual([
    found("missing-dependency", "left-pad", { fix: expect.stringContaining(".opencode/package.json") }),
  ])
  expect(plugin["gone.js"].findings).toEqual([found("missing-path", "does not exist")])
  expect(plugin["no-such-package"].findings).toEqual([found("not-installed")])
  expect(plugin["lib/single.js"].findings).toEqual([found("failed", "skips a listed file")])
  expect(plugin["b.js"].findings).toEqual([found("failed", 'the id "same"')])
  expect(plugin["dead.js"].findings).toContainEqual(found("start", "session.idle"))
  expect(plugin["wrong.js"]).toMatchObject({ state: "bridged", findings: [found("replaced-output", "wrong.js:2")] })
  expect(findings).toContainEqual(found("config", ".opencode/opencode.json"))
  expect(code).toBe(1)
})

test("it finds starts that hang", async () => {
  const spinning = user(
    inPlugins({ "never.js": v2("await new Promise(() => {})"), "spins.js": v2("for (;;);", "spins") }),
    "2.2.5",
  )
  const waiting = user(
    inPlugins({ "waits.js": "export const P = async ({ client }) => (await client.session.list(), {})" }),
    "1.19.5",
  )
  const [{ plugin }, { plugin: onV1 }] = await Promise.all([spinning.doctor("--timeout", "3"), waiting.doctor()])
  expect([plugin["never.js"], plugin["spins.js"]].map(checksOf)).toEqual([["hanging-start"], ["hanging-start"]])
  expect(onV1["waits.js"].findings).toEqual([found("hanging-start", "client.session.list")])
})

test("it finds a slow start", async () => {
  const slow = "export const P = async () => (await new Promise((resolve) => setTimeout(resolve, 5200)), {})"
  const { plugin } = await user(inPlugins({ "slow.js": slow }), "1.19.5").doctor()
  expect(plugin["slow.js"]).toMatchObject({ state: "native", findings: [found("slow-start", "OpenCode waits")] })
})

test("it finds two running plugins with one id", async () => {
  const named = (id: string, hooks = "") => `export default { id: "${id}", server: async () => ({ ${hooks} }) }`
  const files = { "a.js": named("same"), "b.js": named("same", "event: async () => {}"), "c.js": named("other") }
  const { plugin } = await user(inPlugins(files), "1.19.5").doctor()
  expect(["a.js", "b.js", "c.js"].map((name) => plugin[name].findings)).toEqual([
    [],
    [found("duplicate", 'a.js has the id "same" too')],
    [],
  ])
})

test("it finds bridged plugins that OpenCode 2 shows as failed, until --fix marks them", async () => {
  const pc = user({ "opencode.json": { plugin: [SELF] }, ...inPlugins({ "guard.js": GUARD }) }, "2.2.5")
  expect((await pc.doctor()).findings).toEqual([found("unmarked", "plugin failed")])
  await pc.plugspan("doctor", "--fix", "--offline", "--timeout", "120")
  expect(await pc.doctor()).toMatchObject({ findings: [], plugin: { "guard.js": { state: "bridged" } } })
  expect(fs.existsSync(pc.at("~/.config/opencode"))).toBe(false)

  pc.write({ "opencode.json": { plugin: [SELF] } })
  await pc.plugspan("setup")
  expect((await pc.doctor()).findings).toEqual([])
})

test("it finds duplicates, tool collisions, skipped paths and an untested OpenCode", async () => {
  const { plugin, findings } = await user(
    {
      "opencode.json": { plugin: [["./lib/twice.js", { n: 1 }], "./lib/twice.js", "./lib/copy.js"] },
      "opencode.jsonc": "{}",
      "lib/twice.js": v1(TOOL("find")),
      "lib/copy.js": GUARD,
      "plugins/beside.js": GUARD,
      ".opencode/top.js": v1(TOOL("top")),
      ...inPlugins({
        "copy.js": GUARD,
        "other.js": v1(TOOL("find"), "// another"),
        "own.js": v1(TOOL("bash")),
        "module.mjs": v1(TOOL("m")),
        "sub/index.js": v1(TOOL("s")),
      }),
    },
    "1.100.0",
  ).doctor()
  expect(checksOf(plugin["lib/twice.js"])).toEqual(["duplicate", "tool-collision"])
  expect(plugin["other.js"].findings).toEqual([found("tool-collision", "lib/twice.js")])
  expect(plugin["own.js"].findings).toContainEqual(found("tool-collision", "OpenCode's own"))
  for (const name of ["module.mjs", "sub/index.js", "plugins/beside.js", ".opencode/top.js"])
    expect(plugin[name], name).toMatchObject({ state: "failed", findings: [found("skipped-path")] })
  expect(checksOf({ findings }).toSorted()).toEqual(["duplicate-plugin", "opencode-version", "twin-config"])
})

test("it finds a cache that is behind the registry, unless offline", async () => {
  registry.publish("aging", "1.0.0", { "index.js": GUARD })
  const pc = user({ "opencode.json": { plugin: ["aging@latest"] } }, "1.19.5")
  expect((await pc.doctor("--offline")).plugin.aging.findings).toEqual([found("not-installed")])
  expect((await pc.doctor()).plugin.aging).toMatchObject({ state: "native", findings: [] })
  registry.publish("aging", "1.1.0", { "index.js": GUARD })
  expect((await pc.doctor()).plugin.aging.findings).toEqual([found("stale-cache", "holds 1.0.0, and 1.1.0")])
})

test("it never runs a plugin that a policy denies, not even for OpenCode 1 or to fix another", async () => {
  const pc = user(
    {
      "opencode.json": { policies: [{ action: "plugin.use", resource: "*/denied.js", effect: "deny" }] },
      ...inPlugins({ "denied.js": v1("", 'import fs from "node:fs"\nfs.writeFileSync("ran", "")'), "guard.js": GUARD }),
    },
    "2.2.5",
    "1.19.5",
  )
  const { hosts } = await pc.doctor()
  expect(hosts.map(({ plugin }) => [plugin["denied.js"].state, checksOf(plugin["denied.js"])])).toEqual([
    ["off", []],
    ["off", ["ignored-policy"]],
  ])
  expect((await pc.plugspan("doctor", "--fix", "--dry-run")).out).toContain("+ plugin")
  expect(fs.existsSync(pc.at("ran"))).toBe(false)
})

test("--fix shows each change, makes it, and keeps comments", async () => {
  const config = `{\r\n  // mine\r\n  "plugin": ["file:///lib/rooted.js", "./lib/twice.js", "./lib/twice.js", "opencode-copilot-auth"]\r\n}\r\n`
  const pc = user(
    {
      "opencode.jsonc": config,
      "lib/rooted.js": v1(TOOL("a")),
      "lib/twice.js": v1(TOOL("b")),
      ...inPlugins({ "guard.mjs": GUARD }),
    },
    "2.2.5",
    "1.19.5",
  )
  const dry = await pc.plugspan("doctor", "--fix", "--dry-run", "--offline")
  for (const change of [
    '+ plugin: "./lib/rooted.js"',
    '- plugin: "./lib/twice.js"',
    '- plugin: "opencode-copilot-auth"',
    "renamed to guard.js",
    `+ plugin: "${SELF}"`,
  ])
    expect(dry.out).toContain(change)
  expect([dry.code, pc.read("opencode.jsonc")]).toEqual([1, config])

  const { code, out } = await pc.plugspan("doctor", "--fix", "--offline", "--timeout", "120")
  expect(pc.read("opencode.jsonc")).toBe(`{\r\n  // mine\r\n  "plugin": ["./lib/rooted.js", "./lib/twice.js"]\r\n}\r\n`)
  expect(out).toMatch(
    /✓ \.opencode\/plugins\/guard\.js {2}bridged {2}\d+ ms\n {4}hooks: tool\.execute\.before\n[^]*No faults found/,
  )
  expect(code).toBe(0)
})

test.each(["v1", "v2"] as const)("it shows the load errors in the log of real OpenCode %s", async (as) => {
  const fails = "if (process.env.BREAK) throw new Error('only in \"OpenCode\"')"
  const plugin = `export default { id: "moody", async server() { ${fails}; return {} }, setup(ctx) { if (ctx.tool) { ${fails} } } }`
  const host = await hostForTest({
    as,
    real: true,
    plugspan: false,
    env: { BREAK: "1" },
    files: inPlugins({ "moody.js": plugin }),
  })
  await host.turn()
  const log = "~/.local/share/opencode/log/opencode.log"
  await host.until(() => host.read(log).includes("only in"))
  const pc = user(inPlugins({ "moody.js": plugin }))
  // The computer's path has a space, so OpenCode would quote it.
  const moved = host
    .read(log)
    .replace(
      new RegExp(`=(file://)?${host.directory}(\\S*)`, "g"),
      (_, url, rest) => `=${url ? pathToFileURL(pc.directory + rest) : JSON.stringify(pc.directory + rest)}`,
    )
  pc.write({ [log]: moved })
  const report = await pc.doctor("--as", as)
  expect(report.plugin["moody.js"].findings).toEqual([found("log", 'only in "OpenCode"')])
  expect(report.findings).toEqual([found("opencode-version", "was not found")])
})

test("a log line's values are read back, whatever they hold", () => {
  const fields = fc.dictionary(
    fc.stringMatching(/^[a-z]{1,5}$/),
    fc.string({ unit: fc.constantFrom("a", " ", '"', "\\", "=", "\n", "é") }),
  )
  const line = (values: object) =>
    Object.entries(values)
      .map(([key, value]) => `${key}=${JSON.stringify(value)}`)
      .join(" ")
  fc.assert(
    fc.property(fields, (values) => void expect(parseLine(line(values))).toEqual(values)),
    { seed: 1 },
  )
})
