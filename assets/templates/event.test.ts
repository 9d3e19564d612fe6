import { createHost } from "plugspan/testing"
import { describe, expect, onTestFinished, test } from "vitest"

const plugins = [new URL("./event.ts", import.meta.url)]
// REAL=1 runs these tests on the installed OpenCodes instead of the built-in host.
const real = Boolean(process.env.REAL)

describe.each(["v1", "v2"] as const)("on %s", (as) => {
  test("logs the end of a turn", async () => {
    const host = await createHost({ as, real, plugins })
    onTestFinished(() => host.close())

    await host.turn("Hello", ["Hi"], { title: "Greeting" })
    const line = await host.until(() => host.logs.find(({ message }) => message.includes("Greeting finished")))
    expect(line.message).toContain("plugin-name: Greeting finished")
    expect(host.toasts).toEqual([])
  })
})
