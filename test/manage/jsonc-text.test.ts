import fc from "fast-check"
import { expect, test } from "vitest"
import { parseJsonc } from "../../src/load/jsonc.ts"
import { inline, JsoncText } from "../../src/manage/jsonc-text.ts"

const edited = (text, edit) => {
  const document = new JsoncText(text)
  edit(document)
  return document.text
}

test.each([
  ['{"plugin":["a"]}', '{"plugin":["a", "x"]}'],
  ["{}\n", '{\n  "plugin": ["x"]\n}\n'],
  ['{\r\n\t"a": 1 // one\r\n}', '{\r\n\t"a": 1, // one\r\n\t"plugin": ["x"]\r\n}'],
  ['{\n  "plugin": [\n    "a", // why\n  ],\n}', '{\n  "plugin": [\n    "a", // why\n    "x",\n  ],\n}'],
  ['{\n  "plugin": [\n    // "old"\n  ]\n}', '{\n  "plugin": [\n    // "old"\n    "x"\n  ]\n}'],
])("an item is added in the file's own style, and taken out again: %j", (before, after) => {
  expect(edited(before, (text) => text.insert(["plugin"], '"x"'))).toBe(after)
  const list = parseJsonc(before).plugin
  expect(edited(after, (text) => text.remove(list ? ["plugin", list.length] : ["plugin"])).replace("{\n}", "{}")).toBe(
    before,
  )
})

test("any edit to any layout gives the value meant, and keeps every comment", () => {
  const gap = fc.constantFrom("", " ", "\n  ", "\r\n\t", " /* ,] */ ", " // c,\n", "\n  // d\n  ")
  const item = fc.record({ value: fc.constantFrom("a", "//,]", ["b", { n: 1 }]), before: gap, after: gap })
  const comments = (text) => text.match(/\/\* ,\] \*\/|\/\/ [cd]/g)?.length ?? 0
  const property = fc.property(
    fc.array(item, { maxLength: 4 }),
    fc.boolean(),
    gap,
    gap,
    fc.nat(4),
    (items, trailing, last, outer, index) => {
      const list = items.map(({ value, before, after }) => before + inline(value) + after).join(",")
      const text = `{${outer}"plugin": [${list}${trailing && list ? "," : ""}${last}]${outer}}`
      const values = items.map(({ value }) => value)
      const cases = [
        [(t) => t.insert(["plugin"], '"x"', index), { plugin: values.toSpliced(index, 0, "x") }],
        [(t) => t.remove(["plugin", index]), { plugin: values.toSpliced(index, 1) }],
        [(t) => t.set(["deep", "key"], "1"), { plugin: values, deep: { key: 1 } }],
      ]
      for (const [edit, meant] of cases) {
        const result = edited(text, edit)
        expect([parseJsonc(result), comments(result)]).toEqual([meant, comments(text)])
      }
    },
  )
  fc.assert(property, { seed: 1, numRuns: 1000 })
})
