import { expect, test } from "vitest"
import { readConfig } from "../../src/load/config.ts"
import { computer } from "../support/computer.ts"

const CLEAN = "---\ndescription: Use when: café\nsubtask: true\n---\nFirst\n\n---\nSecond\n"

test.each([
  ["a clean file", CLEAN],
  ["a BOM and CRLF", `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`],
  [
    "spaces after the fences, and no last newline",
    CLEAN.replace("---\n", "--- \n").replace("true\n---", "true\n---\t").trimEnd(),
  ],
])("a command is read from %s", async (_, text) => {
  const { config } = await readConfig(computer({ ".opencode/commands/a é/b.md": text }).place)
  expect(config.command).toEqual({
    "a é/b": { description: "Use when: café", subtask: true, template: "First\n\n---\nSecond" },
  })
})

test("broken front matter names its file, and the other files are read", async () => {
  const pc = computer({ ".opencode/agent/bad.md": "---\na: [\n---\n", ".opencode/agent/plain.md": "Only a prompt" })
  const { config, problems } = await readConfig(pc.place)
  expect(config.agent).toEqual({ plain: { prompt: "Only a prompt" } })
  expect(problems).toMatchObject([{ subject: pc.at(".opencode/agent/bad.md") }])
})
