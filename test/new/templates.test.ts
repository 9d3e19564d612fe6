import fs from "node:fs"
import path from "node:path"
import { beforeAll, describe, expect, test } from "vitest"
import { hostForTest } from "../support/hosts.ts"
import { emptyFolder, plugspan, run, succeeds } from "./workshop.ts"

const TEMPLATES = ["guard", "tool", "event"]
const folder = emptyFolder()
const modules = path.join(folder, "my-guard/node_modules")
const installed = (...args: string[]) => run(folder, path.join(modules, ".bin/plugspan"), ...args)

// The first package really installs plugspan's tarball. That copy makes the others, which share its packages.
beforeAll(() => {
  succeeds(plugspan(folder, "new", "my-guard"))
  for (const template of TEMPLATES) {
    succeeds(installed("new", `my-${template}`, "--template", template, "--local", "--no-install"))
    if (template === "guard") continue
    succeeds(installed("new", `@me/my-${template}`, "--template", template, "--no-install"))
    fs.symlinkSync(modules, path.join(folder, `my-${template}/node_modules`))
    succeeds(run(path.join(folder, `my-${template}`), "npm", "run", "build"))
  }
  fs.symlinkSync(modules, path.join(folder, ".opencode/node_modules"))
}, 600_000)

test.for([...TEMPLATES.map((template) => `my-${template}`), ".opencode"])("%s passes lint and its tests", (name) => {
  const project = path.join(folder, name)
  expect(succeeds(run(project, "npm", "run", "lint", "--", "--strict"))).toContain("No problems")
  expect(succeeds(run(project, "npm", "test"))).toMatch(name === ".opencode" ? /6 passed/ : /2 passed/)
})

/** A package as its users get it: packed, with no node_modules near. */
function published(name: string, into: string): string {
  const [{ filename }] = JSON.parse(
    succeeds(run(path.join(folder, name), "npm", "pack", "--json", "--silent", "--ignore-scripts")),
  )
  const target = path.join(into, name)
  fs.mkdirSync(target, { recursive: true })
  succeeds(run(target, "tar", "-xf", path.join(folder, name, filename), "--strip-components=1"))
  return target
}

describe.each(["v1", "v2"] as const)("on the real OpenCode %s, without plugspan", (as) => {
  test.for(["packages", "local files"])("the %s work", async (form) => {
    const plugins = TEMPLATES.map((template) =>
      form === "packages"
        ? published(`my-${template}`, path.join(folder, as))
        : path.join(folder, `.opencode/plugins/my-${template}.ts`),
    )
    const host = await hostForTest({ as, real: true, plugspan: false, plugins, files: { ".env": "KEY=1" } })
    expect((await host.call("read", { path: ".env" })).output).toContain("holds secrets")
    expect((await host.call("count-words", { text: "a b" })).output).toBe("2 words")
    await host.until(() => host.logs.some(({ message }) => /my-event: .* finished/.test(message)))
  })
})

test.for([
  [["my-guard"], "is not empty"],
  [["my-tool", "--local"], "exists already"],
  [["../up"], "lower-case letters"],
  [[], "give the plugin a name"],
  [["a", "--template", "x"], "guard, tool, event"],
] as const)("refuses %j", ([args, cause]) => {
  expect(plugspan(folder, "new", ...args)).toEqual({ status: 2, output: expect.stringContaining(cause) })
})

test("keeps what .opencode/package.json has", () => {
  const manifest = path.join(folder, "other/.opencode/package.json")
  fs.mkdirSync(path.dirname(manifest), { recursive: true })
  fs.writeFileSync(
    manifest,
    '\uFEFF{\r\n\t"scripts": { "test": "mine" },\r\n\t"dependencies": { "plugspan": "1" }\r\n}',
  )
  succeeds(plugspan(path.join(folder, "other"), "new", "a", "--local", "--no-install"))
  const text = fs.readFileSync(manifest, "utf8")
  expect(text).toMatch(/^\{\r\n\t"scripts"/)
  expect(JSON.parse(text)).toMatchObject({
    scripts: { test: "mine", typecheck: "tsc" },
    dependencies: { plugspan: "1" },
  })
})
