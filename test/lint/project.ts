import { spawnSync } from "node:child_process"
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { onTestFinished } from "vitest"
import { type LintOptions, lintPaths } from "../../src/lint/index.ts"
import { packageRoot } from "../../src/platform/package.ts"
import { type Files, writeFiles } from "../support/computer.ts"

export const PLUGIN = ".opencode/plugins/p.ts"

export const v1 = (hooks: string, head = "") => `import { tool } from "@opencode-ai/plugin"
${head}
export const P = async ({ client, $ }) => ({ ${hooks} })
`
export const v2 = (setup: string, head = "") => `${head}\nexport default { id: "p", async setup(ctx) { ${setup} } }\n`
export const before = (body: string, head = "") =>
  v1(`"tool.execute.before": async (input, output) => { ${body} }`, head)
export const beforeV2 = (body: string, head = "") =>
  v2(`await ctx.tool.hook("execute.before", (event) => { ${body} })`, head)
export const v1Tool = (body: string, args = "name: tool.schema.string()", head = "") =>
  v1(
    `tool: { "say-hello": tool({ description: "Greets", args: { ${args} }, async execute(args, context) { ${body} } }) }`,
    head,
  )
export const v2Tool = (members: string) =>
  v2(
    `await ctx.tool.transform((tools) => tools.add({ name: "say-hello", description: "Greets", input: {}, ${members} }))`,
  )

/** A temporary folder with these files. A string stands for one local plugin. */
export function project(files: Files | string): string {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "lint é-"))
  onTestFinished(() => fs.rmSync(folder, { recursive: true }))
  writeFiles(folder, typeof files === "string" ? { [PLUGIN]: files } : files)
  return folder
}

export const lint = (files: Files | string, options: LintOptions = {}, paths = ["."]) =>
  lintPaths(paths, { cwd: project(files), ...options })

export const rulesBrokenBy = async (files: Files | string, options?: LintOptions) => [
  ...new Set((await lint(files, options)).findings.map(({ rule }) => rule)),
]

export function run(cwd: string, ...args: string[]) {
  const env = { ...process.env, FORCE_COLOR: "0", XDG_CACHE_HOME: path.join(cwd, "cache") }
  return spawnSync(process.execPath, [path.join(packageRoot, "bin.cjs"), "lint", ...args], {
    cwd,
    env,
    encoding: "utf8",
  })
}
