import fc from "fast-check"
import { expect, test } from "vitest"
import { decodeReply, encodeReply } from "../../src/host/stream.ts"
import { diff } from "../../src/host/tools/diff.ts"

const SEEDED = { seed: 4, numRuns: 200 }

test("a reply survives the event stream", async () => {
  const text = fc.string({ unit: fc.constantFrom("a", "\n", "\r", "\u2028", '"', "data: {", "é") })
  const call = fc.record({ id: fc.string(), tool: fc.string(), args: fc.dictionary(fc.constantFrom("a", "b"), text) })
  const reply = fc.record({ text, calls: fc.array(call, { maxLength: 3 }), tokens: fc.nat() })
  await fc.assert(
    fc.asyncProperty(reply, async (sent) => {
      const wire = encodeReply(sent, "model")
      expect(await decodeReply(new Response(wire.body, wire))).toEqual(sent)
    }),
    SEEDED,
  )
})

test("a patch turns the old text into the new one", () => {
  const text = fc.string({ unit: fc.constantFrom("a\n", "b\n", "\n", "c"), maxLength: 20 })
  fc.assert(
    fc.property(text, text, (before, after) => {
      fc.pre(before !== after)
      const [, start, length, body] = /@@ -(\d+),(\d+) .*@@\n([^]*)/.exec(diff("f", before, after).patch)
      const kept = body
        .replaceAll("\n\\ No newline at end of file\n", "\0\n")
        .split(/(?<=\n)/)
        .filter((line) => line[0] !== "-")
      const lines = before
        .split(/(?<=\n)/)
        .toSpliced(Math.max(start - 1, 0), Number(length), ...kept.map((line) => line.slice(1)))
      expect(lines.join("").replaceAll("\0\n", "")).toBe(after)
    }),
    SEEDED,
  )
})
