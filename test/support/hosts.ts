import { existsSync, readFileSync } from "node:fs"
import { afterAll, beforeAll, onTestFinished } from "vitest"
import { createHost, type Host, type HostOptions } from "../../src/testing.ts"

export type TestHost = Host & {
  /** The values that fixture plugins have passed to `mark`, in order. */
  marks(): unknown[]
}

/** Source that defines `mark(value)`. It finds the home from the fixture's own path, so it works in any process. */
export const MARK = `import { appendFileSync as appendMark } from "node:fs"
const mark = (value) => appendMark(new URL(import.meta.url.replace(/^(.*?plugspan-[^/]+[/]home[/]).*/, "$1marks")), JSON.stringify(value ?? null) + "\\n")
`

/** An OpenCode 1 plugin with these hooks. They can use `ctx`, `options`, `tool` and `mark`. */
export const v1Plugin = (hooks: string, head = "") => `${MARK}import { tool } from "@opencode-ai/plugin"
${head}
export const Fixture = async (ctx, options) => ({ ${hooks} })
`

/** An OpenCode 2 plugin with this `setup`. It can use `ctx` and `mark`. */
export const v2Plugin = (setup: string, id = "fixture") => `${MARK}
export default { id: ${JSON.stringify(id)}, async setup(ctx) { ${setup} } }
`

async function start(options: HostOptions): Promise<TestHost> {
  const host = await createHost(options)
  const file = `${host.home}/marks`
  const lines = () => (existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : [])
  return Object.assign(host, { marks: () => lines().map((line) => JSON.parse(line)) })
}

/** A host that closes when the current test ends. */
export async function hostForTest(options: HostOptions): Promise<TestHost> {
  const host = await start(options)
  onTestFinished(() => host.close())
  return host
}

/** One host for all tests of the current file or `describe`. Use it only inside tests. */
export function sharedHost(options: HostOptions): TestHost {
  const shared = {} as TestHost
  beforeAll(async () => void Object.setPrototypeOf(shared, await start(options)))
  afterAll(() => shared.close?.())
  return shared
}
