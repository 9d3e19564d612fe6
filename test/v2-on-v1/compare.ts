import type { HostOptions, TurnOptions } from "../../src/testing.ts"
import { type TestHost, v2Plugin } from "../support/hosts.ts"
import { onBoth as onBothHosts } from "../v1-on-v2/compare.ts"

/** Gives the model a tool that runs code with a plugin's `ctx` and the tool's own context, `call`. */
const RUNNER = v2Plugin(
  `await ctx.tool.transform((tools) => tools.add({ name: "run", description: "Runs code", options: { codemode: false },
    input: { type: "object", properties: { code: { type: "string" } } },
    execute: async ({ code }, call) => ({ content: JSON.stringify((await eval("(async () => {" + code + "})()")) ?? null) }) }))`,
  "runner",
)

/** Real OpenCode 2 without plugspan, and real OpenCode 1 with it. */
export const onBoth = (options: Omit<HostOptions, "as">) =>
  onBothHosts({ ...options, files: { ".opencode/plugins/runner.ts": RUNNER, ...options.files } }, "v2")

/** The value that the code returns inside a plugin's tool. */
export async function run(host: TestHost, code: string, options?: TurnOptions) {
  const { status, output } = await host.call("run", { code }, options)
  if (status === "error") throw new Error(output)
  return JSON.parse(output)
}

export const logged = (host: TestHost, text: string) =>
  host.until(() => host.logs.find(({ message }) => message.includes(text))?.message)
