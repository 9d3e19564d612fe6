import { expect, test } from "vitest"
import { nodeShell } from "../../src/platform/node-shell.ts"
import { packageRoot } from "../../src/platform/package.ts"
import { findBinary } from "../../src/testing/real/binary.ts"
import { computer } from "../support/computer.ts"

test("`$` on Node gives what Bun's gives", async () => {
  const script = `${packageRoot}/test/load/fixtures/shell.ts`
  const onBun = await computer().run(await findBinary("v2"), [script], { BUN_BE_BUN: "1" })
  const onNode = await computer().run(process.execPath, ["--import", `${packageRoot}/register.js`, script])
  expect([onBun.err, onNode.err]).toEqual(["", ""])
  expect(JSON.parse(onNode.out)).toEqual(JSON.parse(onBun.out))
})

test("what only Bun can do is refused by name", () => {
  expect(() => nodeShell()`cat < ${Buffer.from("a")}`).toThrow("needs Bun")
})
