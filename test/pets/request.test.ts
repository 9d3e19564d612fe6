import fc from "fast-check"
import { expect, test } from "vitest"
import { requestFor } from "../../src/plugins/pets/agent/request.ts"
import { familiesOf } from "../../src/plugins/pets/browser/families.ts"
import { LIMITS } from "../../src/plugins/pets/protocol/limits.ts"

const detail = (asked: object, input?: Record<string, unknown>) =>
  requestFor({ id: "r", sessionID: "s", action: "shell", resources: [], ...asked } as any, input).detail

test.each([
  ["a whole command", { resources: ["a", "b"] }, { command: "a | b", workdir: "/x" }, "a | b\n\nin /x"],
  ["a command that a hook changed", { resources: ["other"] }, { command: "ls" }, "ls\n\nother"],
  ["a diff", { resources: ["f"], metadata: { diff: "+x" } }, {}, "f\n\n+x"],
  ["patches", { resources: ["f"], metadata: { files: [{ patch: "+x" }, null] } }, {}, "f\n\n+x"],
  ["a tool's arguments", { resources: ["*"], message: "why" }, { n: 1 }, '{\n  "n": 1\n}\n\nwhy'],
  [
    "a tool's arguments beside one named command",
    { action: "mcp", resources: ["*"] },
    { command: "a", n: 1 },
    '{\n  "command": "a",\n  "n": 1\n}',
  ],
])("a request shows %s", (_, asked, input, expected) => expect(detail(asked, input)).toBe(expected))

test("a request shows each resource whole, or shows nothing", () => {
  const text = fc
    .tuple(fc.string({ minLength: 2 }), fc.constantFrom(1, LIMITS.request / 8))
    .map(([s, n]) => s.repeat(n))
  fc.assert(
    fc.property(fc.array(text, { maxLength: 3 }), fc.option(text), (resources, command) => {
      const shown = detail({ resources }, { command })
      const parts = [...resources, command ?? ""]
      if (shown === undefined) return parts.join("\n\n").length > LIMITS.request
      return shown.length <= LIMITS.request && parts.every((part) => shown.includes(part))
    }),
    { seed: 1 },
  )
})

test("each session is in exactly one family, whatever parents are claimed", () => {
  fc.assert(
    fc.property(fc.array(fc.option(fc.nat(8)), { maxLength: 8 }), (parents) => {
      const members = parents.map((parent, id) => [`${id}`, { session: { id: `${id}`, parentID: parent?.toString() } }])
      const placed = familiesOf(new Map(members as any)).flatMap((family) => [family, ...family.subagents])
      expect(placed.map(({ session }) => session.id).sort()).toEqual(members.map(([id]) => id))
    }),
    { seed: 1 },
  )
})
