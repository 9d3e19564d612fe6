import { createHost } from "plugspan/testing"
import { describe, expect, onTestFinished, test } from "vitest"

const plugins = [new URL("./guard.ts", import.meta.url)]
// REAL=1 runs these tests on the installed OpenCodes instead of the built-in host.
const real = Boolean(process.env.REAL)

describe.each(["v1", "v2"] as const)("on %s", (as) => {
  test("blocks a secret file and a force push, and nothing else", async () => {
    const host = await createHost({ as, real, plugins, files: { ".env": "KEY=1", "a.txt": "hello" } })
    onTestFinished(() => host.close())

    expect((await host.call("read", { path: ".env" })).output).toContain("holds secrets")
    expect((await host.call("shell", { command: "echo git push --force" })).output).toContain("no force pushes")
    expect((await host.call("read", { path: "a.txt" })).output).toContain("hello")
  })
})
