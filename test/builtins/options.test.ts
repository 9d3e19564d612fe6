import fs from "node:fs"
import { expect, test } from "vitest"
import { z } from "zod"
import { BUILTINS, enabledPlugins } from "../../src/plugins/index.ts"
import { readOptions } from "../../src/plugins/options.ts"
import { usableSettings } from "../../src/plugins/settings.ts"
import { recordingReporter } from "./support.ts"

function read(options) {
  const complaints: string[] = []
  const enabled = readOptions(options, ["guard", "audit"], (cause) => complaints.push(cause))
  return { enabled: Object.fromEntries(enabled), complaints }
}

test("only what is switched on is returned", async () => {
  const reporter = recordingReporter()
  const ids = async (options) => (await enabledPlugins(options, reporter)).map(({ id }) => id)
  expect(await ids(undefined)).toEqual([])
  expect(await ids({ tools: true, env: {}, audit: false, permissionAsk: "decide" })).toEqual([
    "plugspan.env",
    "plugspan.tools",
  ])
  expect(reporter.problems).toEqual([])
})

test.each([
  [{ gaurd: true }, "gaurd"],
  [{ Guard: {} }, "Guard"],
  [{ enableGuard: true }, "enableGuard"],
  [{ guard: "true" }, '"true"'],
  [{ guard: "off" }, '"off"'],
  [{ guard: null }, "null"],
  [{ plugins: { guard: true } }, "plugins"],
  [["guard"], '["guard"]'],
])("%j is named, and leaves the guard on", (options, name) => {
  expect(read(options)).toEqual({ enabled: { guard: {} }, complaints: [expect.stringContaining(name)] })
})

test("a wrong option switches nothing else on or off", () => {
  expect(read({ audti: true, gaurd: false, permissionAsk: "yes" })).toEqual({
    enabled: {},
    complaints: [
      'There is no option "audti". Did you mean "audit"?',
      'There is no option "gaurd". Did you mean "guard"?',
      '"permissionAsk" must be "tighten" or "decide", not "yes".',
    ],
  })
  expect(read({ gaurd: { a: 1 }, guard: { b: 2 } }).enabled).toEqual({ guard: { b: 2 } })
})

test("a wrong setting is named and dropped, an entry of a list as a whole", () => {
  const schema = z.strictObject({
    allow: z.array(z.strictObject({ command: z.string(), cwd: z.string().optional() })).default([]),
    levels: z.record(z.string(), z.enum(["ask", "block"])).default({}),
    size: z.number().default(1),
  })
  const written = {
    allow: [{ command: "a", cdw: "x" }, { command: "b" }],
    levels: { a: "aks", b: "ask" },
    size: "2",
    szie: 3,
  }
  const complaints: string[] = []
  const settings = usableSettings("guard", schema, written, (cause) => complaints.push(cause))
  expect(settings).toEqual({ allow: [{ command: "b" }], levels: { b: "ask" }, size: 1 })
  expect(complaints.map((cause) => cause.split('"')[1])).toEqual([
    "guard.allow.0.cdw",
    "guard.levels.a",
    "guard.size",
    "guard.szie",
  ])
  expect(complaints[3]).toContain('Did you mean "size"?')
})

test("the shipped JSON Schema describes every built-in", () => {
  const json = JSON.parse(fs.readFileSync(new URL("../../dist/options.schema.json", import.meta.url), "utf8"))
  const schema = z.fromJSONSchema(json)
  for (const name of Object.keys(BUILTINS)) {
    expect([true, {}, "yes", { nonsense: 1 }].map((value) => schema.safeParse({ [name]: value }).success)).toEqual([
      true,
      true,
      false,
      false,
    ])
  }
})
