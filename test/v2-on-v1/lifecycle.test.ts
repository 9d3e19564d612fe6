import { createRequire } from "node:module"
import { expect, test } from "vitest"
import { MARK, v2Plugin } from "../support/hosts.ts"
import { logged, onBoth } from "./compare.ts"

const marking = (id: string) =>
  v2Plugin(`mark(["start", "${id}", ctx.options]); return () => mark(["stop", "${id}"])`, id)

const EFFECT = `${MARK}import { Effect, Schema, Stream } from "effect"
export default { id: "effectful", effect: (ctx) => Effect.gen(function* () {
  yield* ctx.storage.set("base", 40)
  yield* ctx.tool.transform((tools) => tools.add({ name: "plus", description: "Adds", options: { codemode: false },
    input: Schema.Struct({ n: Schema.Number }),
    execute: ({ n }) => Effect.map(ctx.storage.get("base"), (base) => ({ content: String(base + n) })) }))
  yield* ctx.tool.hook("execute.before", (e) => e.input.n === 13 ? Effect.fail(Object.assign(new Error("unlucky"), { _tag: "Tool.Error" })) : Effect.void)
  yield* Effect.forkScoped(Stream.runForEach(ctx.event.subscribe({ types: ["session.execution.succeeded"] }), (e) => Effect.sync(() => mark(["heard", e.type]))))
  yield* Effect.addFinalizer(() => Effect.sync(() => mark(["stop", "effectful"])))
}) }`

// OpenCode 1 answers no call while it starts its plugins.
const CALLING = v2Plugin(
  `const { data } = await ctx.session.list({})
  await ctx.tool.transform((tools) => tools.add({ name: "count", description: "Counts", options: { codemode: false }, input: { type: "object" }, execute: async () => ({ content: "sessions: " + data.length }) }))
  await ctx.tool.hook("execute.before", (e) => { if (e.tool === "read") throw new Error("late-guard") })`,
  "calling",
)

const { same, v1 } = onBoth({
  files: {
    "lib/listed/index.ts": marking("listed"),
    "lib/off/index.ts": marking("off"),
    "lib/back/index.ts": marking("back"),
    "~/.config/opencode/plugins/global.ts": marking("global"),
    ".opencode/plugins/a-broken.ts": v2Plugin(
      `await ctx.tool.hook("execute.before", () => { throw new Error("left-behind") }); throw new Error("setup-broke")`,
      "broken",
    ),
    ".opencode/plugins/b-transform.ts": v2Plugin(
      `await ctx.tool.transform(() => { throw new Error("transform-broke") })`,
      "transform",
    ),
    ".opencode/plugins/calling.ts": CALLING,
    ".opencode/plugins/effect.ts": EFFECT,
    ".opencode/plugins/folder/index.ts": marking("folder"),
    // OpenCode 2 supplies its own copy instead.
    "node_modules/effect/index.js": `export * from "${createRequire(import.meta.url).resolve("effect")}"`,
    "a.txt": "a zebra\n",
  },
  config: {
    plugins: [{ package: "./lib/listed", options: { n: 1 } }, "./lib/off", "./lib/back", "-off", "-back", "back"],
  },
})
const marked = (marks: any[], kind: string) => marks.filter(([first]) => first === kind).map((mark) => mark.slice(1))

test("a plugin that calls the host during `setup` guards the very first call", async () => {
  const seen = await same(async (host) => {
    const { calls } = await host.turn("go", [{ tool: "read", args: { path: "a.txt" } }, { tool: "count" }])
    return [/late-guard/.test(calls[0].output), /^sessions: \d$/.test(calls[1].output)]
  })
  expect(seen).toEqual([true, true])
})

test("plugins start once each, in OpenCode 2's order, with their options", async () => {
  const seen = await same(async (host) => marked(host.marks(), "start"))
  expect(seen).toEqual([
    ["global", {}],
    ["folder", {}],
    ["listed", { n: 1 }],
    ["back", {}],
  ])
})

test("an `effect` plugin has tools with Effect schemas, hooks, storage and events", async () => {
  const seen = await same(async (host) => {
    const { calls, tools } = await host.turn(
      "go",
      [2, 13, {}].map((n) => ({ tool: "plus", args: { n } })),
    )
    await host.until(() => marked(host.marks(), "heard").length)
    return [
      tools.plus.parameters.required,
      calls[0].output,
      /unlucky/.test(calls[1].output),
      /Invalid arguments/.test(calls[2].output),
    ]
  })
  expect(seen).toEqual([["n"], "42", true, true])
})

test("plugins that fail are named with the cause, in the log and in a toast", async () => {
  expect(await logged(v1, "setup-broke")).toContain("a-broken.ts")
  expect(await logged(v1, "transform-broke")).toContain("b-transform.ts")
  expect((await v1.until(() => v1.toasts[0])).message).toContain("a-broken.ts")
})

test("cleanup runs in reverse order", async () => {
  const [started, stopped] = await same(async (host) => {
    await host.stop()
    return ["start", "stop"].map((kind) => marked(host.marks(), kind).map(([id]) => id))
  })
  expect(stopped.filter((id: string) => id !== "effectful")).toEqual(started.toReversed())
  expect(stopped).toContain("effectful")
})
