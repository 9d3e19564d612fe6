import { execFileSync } from "node:child_process"
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { pathToFileURL } from "node:url"
import { afterAll, beforeAll, describe, expect, test } from "vitest"
import { parseJsonc } from "../../src/load/jsonc.ts"
import { packageRoot } from "../../src/platform/package.ts"
import { findBinary } from "../../src/testing/real/binary.ts"
import { commitAll, computer } from "../support/computer.ts"
import { hostForTest, v1Plugin, v2Plugin } from "../support/hosts.ts"
import { sharedRegistry } from "../support/registry.ts"

const registry = sharedRegistry()
const shelf = fs.mkdtempSync(path.join(os.tmpdir(), "plugspan-shelf-"))
const specs = { tarball: "", git: `git+${pathToFileURL(`${shelf}/plugspan`)}` }

beforeAll(() => {
  const [{ filename }] = JSON.parse(
    execFileSync("npm", ["pack", "--json", "--pack-destination", shelf], { cwd: packageRoot, encoding: "utf8" }),
  )
  specs.tarball = `file:${shelf}/${filename}`
  const { files } = JSON.parse(fs.readFileSync(`${packageRoot}/package.json`, "utf8"))
  for (const name of [...files, "package.json", "package-lock.json", ".gitignore", ".npmrc"])
    if (fs.existsSync(`${packageRoot}/${name}`))
      fs.cpSync(`${packageRoot}/${name}`, `${shelf}/plugspan/${name}`, { recursive: true })
  commitAll(`${shelf}/plugspan`)
})
afterAll(() => fs.rmSync(shelf, { recursive: true }))

const FOREIGN = {
  v1: v2Plugin(`await ctx.tool.hook("execute.before", () => { throw new Error("guarded") })`),
  v2: v1Plugin(`"tool.execute.before": async () => { tool.schema.string(); throw new Error("guarded") }`),
}

async function expectBridged(as, spec, env = {}) {
  const files = { ".opencode/plugins/guard.ts": FOREIGN[as] }
  const host = await hostForTest({
    as,
    real: true,
    plugspan: false,
    files,
    globalConfig: { plugin: [spec] },
    env: { ...registry.env, ...env },
  })
  expect((await host.call("read", { path: "a" })).output).toContain("guarded")
}

describe.each(["tarball", "git"])("from a %s", (kind) => {
  test("npx sets it up, and what it lists outlasts npx's cache", async () => {
    const user = computer(
      { ".opencode/plugins/guard.ts": FOREIGN.v2 },
      { ...registry.env, npm_config_ignore_scripts: "true" },
    )
    const { code, out, err } = await user.run("npx", ["--yes", specs[kind], "setup"])
    expect(code, err).toBe(0)
    expect(out).toContain("plugspan will run .opencode/plugins/guard.ts")
    fs.rmSync(user.at("~/.npm"), { recursive: true })
    await expectBridged("v2", parseJsonc(user.read("~/.config/opencode/opencode.json")).plugin[0])
  })

  test("OpenCode 1 installs it at start", () => expectBridged("v1", specs[kind]))
})

test("`opencode plugin add` takes the git URL", async () => {
  const user = computer({}, registry.env)
  expect(await user.run(await findBinary("v2"), ["plugin", "add", specs.git])).toMatchObject({ code: 0 })
  expect(parseJsonc(user.read("~/.config/opencode/opencode.json")).plugins).toEqual([specs.git])
  await expectBridged("v2", specs.git, { XDG_CACHE_HOME: user.at("~/.cache") })
})

test("OpenCode 2 installs a listed tarball at start", () => expectBridged("v2", specs.tarball))
