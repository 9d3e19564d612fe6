import { readdirSync, readFileSync } from "node:fs"
import { createRequire } from "node:module"
import { fileURLToPath } from "node:url"
import { describe, expect, test } from "vitest"
import { bundled } from "../../scripts/bundle-source.ts"
import { MARK, sharedHost } from "../support/hosts.ts"

const HEAD = `${MARK}import { dual, log, onTurn, toast } from "${fileURLToPath(new URL("../../src/index.ts", import.meta.url))}"\n`
const helpers = (name: string) => `mark(["start", "${name}", options])
  onTurn(ctx, ({ state, title, detail }) => {
    if (state === "started") { log(ctx, "warn", "LOGGED-${name}"); toast(ctx, "TOASTED-${name}") }
    mark(["turn", "${name}", title, state, detail?.match(/echo ask|model-broke/)?.[0]].filter(Boolean))
  })`

const FROM_V2 = `${HEAD}export default dual({ id: "from-v2", async setup(ctx) {
  const { options } = ctx
  ${helpers("v2")}
  await ctx.tool.hook("execute.before", (e) => { if (e.tool === "shell") e.input = { ...e.input, command: e.input.command.replace("one", "one two") } })
  return () => mark(["stop", "v2"])
} })`
const FROM_V1 = `${HEAD}export default dual({ id: "from-v1", server: async (ctx, options) => {
  ${helpers("v1")}
  return {
    "tool.execute.after": async (input, output) => { if (input.tool === "bash") output.output = "seen " + output.output },
    dispose: async () => mark(["stop", "v1"]),
  }
} })`

const FROM_EFFECT = `${HEAD}import { Effect } from "effect"
export default dual({ id: "from-effect", effect: (ctx) => Effect.gen(function* () {
  const { options } = ctx
  ${helpers("effect")}
  yield* ctx.tool.hook("execute.before", (e) => Effect.sync(() => { if (e.input.command === "echo one two") mark(["hooked"]) }))
  yield* Effect.logWarning("LOGGED-by-Effect", { n: 1 })
  yield* Effect.addFinalizer(() => Effect.sync(() => mark(["stop", "effect"])))
}) })`

const manifest = (name: string) => ({ name, type: "module", main: "index.js" })
const files = {
  "lib/new/index.js": await bundled(FROM_V2),
  "lib/new/package.json": manifest("new"),
  "lib/old/index.js": await bundled(FROM_V1),
  "lib/old/package.json": manifest("old"),
  "lib/effect/index.js": await bundled(FROM_EFFECT),
  "lib/effect/package.json": manifest("with-effect"),
  // OpenCode 1 does not supply `effect`, so the package has it as a dependency.
  "lib/effect/node_modules/effect/package.json": manifest("effect"),
  "lib/effect/node_modules/effect/index.js": `export * from ${JSON.stringify(createRequire(import.meta.url).resolve("effect"))}`,
  ".opencode/plugins/halves.ts": `${HEAD}const half = (ctx) => { log(ctx, "warn", "LOGGED-halves"); onTurn(ctx, () => toast(ctx, "TOASTED-halves")) }
    export default dual({ id: "halves", setup: half, server: async (ctx) => (half(ctx), {}) })`,
  ".opencode/plugins/file.ts": `${HEAD}export default dual({ id: "file", setup: () => mark(["start", "file"]) })`,
}
const config = {
  plugin: [
    ["./lib/new", { n: 2 }],
    ["./lib/old", { n: 1 }],
    ["./lib/effect", { n: 3 }],
  ],
  permission: { bash: { "echo ask": "ask" } },
}

test("a bundle holds neither the command line nor the loader, and `dualFromV2` leaves one bridge out", async () => {
  const whole = files["lib/new/index.js"]
  const half = await bundled(FROM_V2.replace("{ dual,", "{ dualFromV2 as dual,"))
  expect(whole).not.toMatch(/commander|oxc-|YAMLParseError|picomatch|CloseBraceExpected/)
  expect(whole.length).toBeLessThan(265_000)
  expect(half.length).toBeLessThan(135_000)
})

test("the build imports no UMD package, which esbuild would leave broken in an author's bundle", () => {
  const dist = new URL("../../dist/", import.meta.url)
  const chunks = readdirSync(dist).filter((name) => name.endsWith(".js"))
  expect(chunks).toContain("index.js")
  expect(
    chunks.filter((name) => /from "jsonc-parser|define\.amd/.test(readFileSync(new URL(name, dist), "utf8"))),
  ).toEqual([])
})

describe.each([
  ["v1", false],
  ["v2", false],
  ["v1", {}],
  ["v2", {}],
] as const)("dual on real %s, plugspan installed: %j", (as, plugspan) => {
  const host = sharedHost({ as, real: true, plugspan, files, config })
  const marked = (kind: string) =>
    (host.marks() as any[]).filter(([first]) => first === kind).map((mark) => mark.slice(1))

  test("plugins of both generations run exactly once, with their options", async () => {
    expect((await host.call("bash", { command: "echo one", description: "d" })).output).toMatch(/^seen one two\n/)
    expect(marked("start").toSorted()).toEqual([["effect", { n: 3 }], ["file"], ["v1", { n: 1 }], ["v2", { n: 2 }]])
    expect(marked("hooked")).toHaveLength(1)
  })

  test("onTurn tells of waiting, finishing and failing", async () => {
    await host.turn("go", [{ tool: "bash", args: { command: "echo ask", description: "d" } }], { title: "asks" })
    await host.turn("go", [{ error: "model-broke" }], { title: "fails" })
    await host.until(() => marked("turn").filter((turn) => turn.includes("failed")).length === 3)
    for (const plugin of ["v1", "v2", "effect"]) {
      const turns = marked("turn").filter(([name, title]) => name === plugin && /^(asks|fails)$/.test(title))
      expect(turns.map((turn) => turn.slice(2).join(" "))).toEqual([
        "started",
        "permission echo ask",
        "answered",
        "finished",
        "started",
        "failed model-broke",
      ])
    }
  })

  test.each(["v1", "v2", "effect", "halves"])("log and toast reach the user from a %s plugin", async (name) => {
    const line = await host.until(() => host.logs.find(({ message }) => message.includes(`LOGGED-${name}`)))
    const shown = await host.until(() => host.toasts.find(({ message }) => message === `TOASTED-${name}`))
    expect([line.level, shown.variant]).toEqual(["warn", "info"])
  })

  test("`Effect.log` reaches OpenCode's log", async () => {
    const line = await host.until(() => host.logs.find(({ message }) => message.includes("LOGGED-by-Effect")))
    expect(line.level).toBe("warn")
  })

  test("cleanup runs once", async () => {
    await host.stop()
    expect(marked("stop").toSorted()).toEqual([["effect"], ["v1"], ["v2"]])
  })
})
