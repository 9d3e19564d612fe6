import fc from "fast-check"
import { expect, test } from "vitest"
import { expandTemplate, mentionsIn } from "../../src/bridge/v1-on-v2/config/template.ts"

const run = async (command: string) => `<${command}>`

test("arguments stay text, whatever they hold", async () => {
  const args = fc
    .array(fc.constantFrom("$1", "$&", "$ARGUMENTS", "!`id`", " ", "é", '"'))
    .map((pieces) => pieces.join(""))
  const property = fc.asyncProperty(
    args,
    async (text) => void expect(await expandTemplate("[$ARGUMENTS]", text, run)).toBe(`[${text}]`),
  )
  await fc.assert(property, { seed: 1 })
})

test.each([
  ["$2 $1", "a", "a"],
  ["$1|$3", "a b c d", "a|c d"],
  ["$1|$2", "[Image 1] 'x y'", "[Image 1]|x y"],
  ["!`log $1` !`b`", "a", "<log a> <b>"],
  ["costs $0", "", "costs $0"],
])("%s with %s", async (template, args, expected) => {
  expect(await expandTemplate(template, args, run)).toBe(expected)
})

test("mentions end at punctuation, and an address is none", () => {
  expect(mentionsIn("@a.txt, @.env. me@x.org `@code` @dir/b @a.txt")).toEqual(["a.txt", ".env", "dir/b"])
})
