import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs"
import os from "node:os"
import path from "node:path"
import fc from "fast-check"
import { afterAll, expect, test } from "vitest"
import { z } from "zod-v1"
import { permissionRequests } from "../../src/v2/permission-requests.ts"
import { V2Runtime } from "../../src/v2/runtime.ts"
import { inputSchemaOf } from "../../src/v2/tool-schema.ts"

const root = mkdtempSync(path.join(os.tmpdir(), "plugspan-"))
afterAll(() => rmSync(root, { recursive: true }))

async function start(setups: Record<string, (ctx: any) => unknown>, storageFolder = mkdtempSync(`${root}/`)) {
  const problems: string[] = []
  const runtime = new V2Runtime({
    name: "a test",
    app: { name: "test", version: "2", channel: "latest" },
    location: { directory: root, project: { id: "p", directory: root, canonical: root } },
    methods: {},
    storageFolder,
    deadlineMs: 50,
    reporter: { log() {}, toast() {}, problem: ({ subject, cause }) => problems.push(`${subject}: ${cause}`) },
  })
  await runtime.start(Object.entries(setups).map(([id, setup]) => ({ name: id, file: "", definition: { id, setup } })))
  return { runtime, problems }
}

async function contextOf(id: string, storageFolder?: string) {
  let context: any
  const started = await start({ [id]: (ctx) => (context = ctx) }, storageFolder)
  return { ctx: context, ...started }
}

test("a setup that never ends is reported, keeps its hooks, and holds up no other plugin", async () => {
  const hooking = (name: string) => (ctx: any) => ctx.tool.hook("execute.before", (event: string[]) => event.push(name))
  const { runtime, problems } = await start({
    hangs: (ctx) => hooking("first")(ctx).then(() => new Promise(() => {})),
    next: hooking("second"),
  })
  expect(await runtime.trigger("tool.execute.before", [])).toEqual(["first", "second"])
  expect(problems).toEqual(["hangs: it did not finish starting in 0.05 s"])
})

test("a cleanup that throws or hangs does not keep the others from running", async () => {
  let cleaned = false
  const { runtime, problems } = await start({
    fine: () => () => (cleaned = true),
    hangs: () => () => new Promise(() => {}),
    throws: () => () => Promise.reject(new Error("broke")),
  })
  await runtime.dispose()
  expect([cleaned, problems]).toEqual([
    true,
    ["throws: its cleanup threw: broke", "hangs: its cleanup did not finish in 0.05 s"],
  ])
})

test("a subscription ends on abort and when its plugin stops", async () => {
  const { ctx, runtime } = await contextOf("listens")
  const stop = new AbortController()
  const read = async (options: object, onEvent = () => {}) => {
    const types = []
    for await (const { type } of ctx.event.subscribe(options)) {
      types.push(type)
      onEvent()
    }
    return types
  }
  const [aborted, whole] = [read({ signal: stop.signal }, () => stop.abort()), read({ types: ["session.renamed"] })]
  runtime.emit("session.created", {})
  runtime.emit("session.renamed", {})
  expect(await aborted).toEqual(["session.created"])
  await runtime.dispose()
  expect([await whole, runtime.events.wanted()]).toEqual([["session.renamed"], false])
})

test("disposing a transform rebuilds the catalog without it", async () => {
  const { ctx, runtime } = await contextOf("adds")
  const add = (name: string) => ctx.command.transform((commands: any) => commands.add({ name }))
  const [first] = [await add("one"), await add("two")]
  expect([...runtime.catalogs.get("command").keys()]).toEqual(["one", "two"])
  await first.dispose()
  expect([...runtime.catalogs.get("command").keys()]).toEqual(["two"])
})

test("storage outlives the runtime, is private to a plugin, and pages through any keys in order", async () => {
  const entries = fc.dictionary(fc.string({ unit: "grapheme", maxLength: 60 }), fc.jsonValue({ maxDepth: 2 }), {
    maxKeys: 8,
  })
  const property = fc.asyncProperty(entries, async (stored) => {
    const folder = mkdtempSync(`${root}/`)
    const [writer, reader, other] = await Promise.all(["mine", "mine", "../other"].map((id) => contextOf(id, folder)))
    for (const [key, value] of Object.entries(stored)) await writer.ctx.storage.set(key, value)
    const found = []
    for (let page: any = {}; page.entries === undefined || page.next !== undefined;) {
      page = await reader.ctx.storage.scan({ prefix: "", after: page.next, limit: 3 })
      found.push(...page.entries)
    }
    const keys = Object.keys(stored).sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)))
    expect(JSON.stringify(found)).toBe(JSON.stringify(keys.map((key) => ({ key, value: stored[key] }))))
    expect(await other.ctx.storage.scan({ prefix: "" })).toEqual({ entries: [] })
  })
  await fc.assert(property, { seed: 1, numRuns: 30 })
})

test("a damaged stored value is an error that names its file", async () => {
  const folder = mkdtempSync(`${root}/`)
  const { ctx } = await contextOf("mine", folder)
  await ctx.storage.set("key", 1)
  const file = path.join(
    folder,
    readdirSync(folder, { recursive: true })
      .map(String)
      .find((name) => name.endsWith(".json"))!,
  )
  writeFileSync(file, "{")
  await expect(ctx.storage.get("key")).rejects.toThrow(file)
})

test("a schema of a zod that predates Standard JSON Schema keeps its descriptions", async () => {
  const input = z.object({ who: z.string().describe("A name"), times: z.number().default(1) })
  expect(await inputSchemaOf({ input } as never)).toMatchObject({
    required: ["who"],
    properties: { who: { description: "A name" } },
  })
})

test("a patch asks for each file that it touches, and for a folder outside the project", () => {
  const patchText =
    "*** Begin Patch\n*** Update File: a.ts\n*** Move to: ../out/b.ts\n*** Delete File: /p/c.ts\n*** End Patch"
  const location = { directory: "/p", project: { id: "p", directory: "/p", canonical: "/p" } }
  expect(permissionRequests("patch", { patchText }, location)).toEqual([
    { action: "external_directory", resources: ["/out/*"] },
    { action: "edit", resources: ["a.ts", "/out/b.ts", "c.ts"] },
  ])
})
