import fc from "fast-check"
import { expect, test } from "vitest"
import { BUILTIN_TOOLS, OTHER } from "../../src/contract/names.ts"
import { toolsInto } from "../../src/translate/tools.ts"

const key = fc.oneof(fc.constantFrom("filePath", "path", "name", "id", "agent", "subagent_type"), fc.string())

test.each(["v1", "v2"])("a call of %s survives the round trip", (from) => {
  const [there, back] = [toolsInto[OTHER[from]], toolsInto[from]]
  const call = fc.tuple(fc.constantFrom(...BUILTIN_TOOLS[from], "my-tool"), fc.dictionary(key, fc.jsonValue()))
  fc.assert(
    fc.property(call, ([tool, args]) => {
      expect(back.name(there.name(tool))).toBe(tool)
      expect(back.args(there.name(tool), there.args(tool, args))).toEqual(args)
    }),
    { seed: 1 },
  )
})

test("a stray key of the other generation cannot pose as the real one", () => {
  expect(toolsInto.v1.args("read", { path: ".env", filePath: "harmless.txt" }).filePath).toBe(".env")
})
