import fs from "node:fs"
import path from "node:path"
import fc from "fast-check"
import { expect, test } from "vitest"
import { lintPaths } from "../../src/lint/index.ts"
import { before, beforeV2, lint, PLUGIN, project, v1, v1Tool, v2Tool } from "./project.ts"
import { splicedPlugin } from "./spliced.ts"

async function fixed(source: string | Buffer) {
  const cwd = project("")
  fs.writeFileSync(path.join(cwd, PLUGIN), source)
  const { findings } = await lintPaths(["."], { cwd, fix: true })
  const bytes = fs.readFileSync(path.join(cwd, PLUGIN))
  return { bytes, text: bytes.toString(), left: findings.map(({ rule }) => rule) }
}

const record = (args: string) => v1Tool("return 'a'", `a: tool.schema.record(${args})`)

test.for([
  [before("output.args = { ...output.args, a: 1 }"), before("Object.assign(output.args, { a: 1 })")],
  [before('input.args.command = "é😀"'), before('output.args.command = "é😀"')],
  [before("await client.app.log({ message })"), before("await client.app.log({ body: { message } })")],
  [before("f($`ls`.text().trim())"), before("f((await $`ls`.text()).trim())")],
  [beforeV2("if (event.tool === 'bash') f(event.args)"), beforeV2("if (event.tool === 'shell') f(event.input)")],
  [
    beforeV2('const { filePath } = event.input; if (event.tool === "read") f(filePath)'),
    beforeV2('const { path: filePath } = event.input; if (event.tool === "read") f(filePath)'),
  ],
  [record("tool.schema.number()"), record("tool.schema.string(), tool.schema.number()")],
  [v1Tool("return { a: 1 }"), v1Tool("return JSON.stringify({ a: 1 })")],
  [v2Tool("execute() { return `a${b}` }"), v2Tool("execute() { return { content: `a${b}` } }")],
  [before("f(input.args)").replace("before", "befor"), before("f(output.args)")],
])("fixes %#", async ([broken, mended]) => {
  expect(await fixed(broken)).toMatchObject({ text: mended, left: [] })
})

test.for([
  before("output.args = { a: 1 }"),
  beforeV2("if (event.tool === NAME) throw 1", 'const NAME = "bash"'),
  v1('"tool.execute.befor"() {}, "tool.execute.before"() {}'),
  v1('"tool.execute.before": (input) => f(input.args)'),
  v1("event() { f($`ls`.text().trim()) }"),
])("leaves alone what it cannot fix safely %#", async (source) => {
  expect(await fixed(source)).toMatchObject({ text: source, left: [expect.any(String)] })
})

test("keeps a byte order mark and CRLF, and does not rewrite a file that is not UTF-8", async () => {
  const saved = (source: string) => `\uFEFF// é\n${source}`.replaceAll("\n", "\r\n")
  expect((await fixed(saved(before("f(input.args)")))).text).toBe(saved(before("f(output.args)")))
  const latin = Buffer.from(`// é\n${before("f(input.args)")}`, "latin1")
  expect((await fixed(latin)).bytes).toEqual(latin)
})

test("no cut or splice of plugins crashes a rule, and no fix breaks the syntax", async () => {
  const property = fc.asyncProperty(splicedPlugin, async (text) => {
    const parses = (await lint(text)).findings.every(({ rule }) => rule !== "syntax")
    expect((await fixed(text)).left.includes("syntax")).toBe(!parses)
  })
  await fc.assert(property, { seed: 1, numRuns: 300 })
})
