// What each rule claims, as a plugin that lint flags and a real OpenCode then fails on.
import { expect } from "vitest"
import { type Files } from "../../../src/testing.ts"
import { MARK, type TestHost, v1Plugin, v2Plugin } from "../../support/hosts.ts"

export interface Proof {
  rule: string
  claim: string
  /** The first file is the one that lint flags. */
  files: Files
  shows(host: TestHost): unknown
}

export const local = (name: string, source: string): Files => ({ [`.opencode/plugins/${name}.js`]: source })
/** Adds the mark `name` once OpenCode 1 has called the factory. */
export const starts = (name: string) => `${MARK}export const Starts = async () => (mark("${name}"), { event() {} })\n`
export const neverMarked = (name: string) => async (host: TestHost) => {
  await host.call("bash", { command: "true" })
  expect(host.marks()).toContain("control")
  expect(host.marks()).not.toContain(name)
}
export const afterATurn = (sent: string, unsent: string) => async (host: TestHost) => {
  await host.turn("hi")
  await host.until(() => host.marks().includes(sent))
  expect(host.marks()).not.toContain(unsent)
}
export const onCommand = (word: string, body: string) =>
  `"tool.execute.before": async (input, output) => { if (output.args.command?.includes("${word}")) { ${body} } }`
export const echoes = (word: string) => async (host: TestHost) =>
  expect((await host.call("bash", { command: `echo ${word}` })).output.trim()).toBe(word)
export const failsWith = (word: string, error: RegExp) => async (host: TestHost) =>
  expect((await host.call("bash", { command: `echo ${word}` })).output).toMatch(error)
export const v1Tool = (name: string, execute: string, args = "") =>
  v1Plugin(
    `tool: { "${name}": tool({ description: "A tool", args: { ${args} }, execute: ${execute} }) }`,
    'import { execSync } from "node:child_process"',
  )
export const answers =
  (name: string, output: RegExp, args = {}) =>
  async (host: TestHost) =>
    expect((await host.call(name, args)).output).toMatch(output)
export const v2Tool = (name: string, execute: string) =>
  v2Plugin(
    `await ctx.tool.transform((tools) => tools.add({ name: "${name}", description: "A tool", input: { type: "object" }, options: { codemode: false }, execute: ${execute} }))`,
    name,
  )
export const proof = (rule: string, claim: string, source: string | Files, shows: Proof["shows"]): Proof => ({
  rule,
  claim,
  files: typeof source === "string" ? local(claim.replace(/\W+/g, "-"), source) : source,
  shows,
})

export const CONTROL = local(
  "control",
  `${MARK}export default { id: "control", server: async () => (mark("control"), {}), setup: () => mark("control") }`,
)
