import { createHost } from "plugspan/testing"
import { describe, expect, onTestFinished, test } from "vitest"

const plugins = [new URL("./tool.ts", import.meta.url)]
// REAL=1 runs these tests on the installed OpenCodes instead of the built-in host.
const real = Boolean(process.env.REAL)

describe.each(["v1", "v2"] as const)("on %s", (as) => {
  test("counts words", async () => {
    const host = await createHost({ as, real, plugins })
    onTestFinished(() => host.close())

    const call = await host.call("count-words", { text: "one two  three" })
    expect(call).toMatchObject({ status: "completed", output: "3 words" })
  })
})
