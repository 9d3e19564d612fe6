import { type Files } from "../../../src/testing.ts"
import { before, PLUGIN, v1, v2 } from "../project.ts"

export const GUARD = before(`if (input.tool === "bash") throw new Error("no")`)
export const EXEC = `import { exec, execFile, execSync, spawn } from "node:child_process"`
export const onEvent = (body: string) => v1(`event: async ({ event }) => { ${body} }`)
export const listener = (body: string, options = "") =>
  v2(`void (async () => { for await (const event of ctx.event.subscribe(${options})) { ${body} } })()`)
export const factory = (body: string) => `export const P = async ({ client }) => { ${body}; return { event() {} } }`
export const pack = (
  manifest: object,
  files: Files = { "index.js": "export const P = async () => ({ event() {} })" },
) => ({
  "package.json": { name: "p", keywords: ["opencode-plugin"], ...manifest },
  ...files,
})
export const withPlugspan = (source: string) => ({
  [PLUGIN]: source,
  ".opencode/package.json": { dependencies: { plugspan: "1" } },
})
export const importing = (specifier: string) =>
  `import x from "${specifier}"\nexport const P = async () => ({ event: x })`

/** Projects that break a rule and no other, and near misses that break none. */
export interface Cases {
  [rule: string]: { bad: (string | Files)[]; good: (string | Files)[] }
}
