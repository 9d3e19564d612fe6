import { describe, expect, test } from "vitest"
import { sharedHost, v1Plugin, v2Plugin } from "../support/hosts.ts"

const PLUGIN = {
  v1: v1Plugin(`"tool.execute.before": async (input) => mark(input.tool)`),
  v2: v2Plugin(`await ctx.tool.hook("execute.before", (event) => mark(event.tool))`),
}

describe.each(["v1", "v2"] as const)("the real OpenCode %s", (as) => {
  const host = sharedHost({
    as,
    real: true,
    plugspan: false,
    files: { "a.txt": "hello", ".opencode/plugins/p.ts": PLUGIN[as] },
  })

  test("plays steps in either vocabulary", async () => {
    const steps = [{ tool: "read", args: { filePath: "a.txt" } }, { tool: "read", args: { path: "absent" } }, "bye"]
    const turn = await host.turn("hi", steps, { title: false })
    expect(turn.calls.map((call) => call.status)).toEqual(["completed", "error"])
    expect(turn.calls[0].output).toContain("1: hello")
    expect(turn.text).toBe("bye")
    expect(host.marks()).toEqual(["read", "read"])
  })

  test("compacts when the context is full", async () => {
    const turn = await host.turn("hi", [{ tool: "read", args: { path: "a.txt" }, tokens: 99_000 }, "after"])
    expect(turn.requests.map((request) => request.kind)).toEqual(["turn", "compaction", "turn"])
    expect(turn.text).toBe("after")
  })
})
