import { execFile } from "node:child_process"
import { promisify } from "node:util"
import { expect, test } from "vitest"

test("the demo leaks the secret without plugspan, and keeps it with", async () => {
  const { stdout } = await promisify(execFile)("npm", ["run", "-s", "demo"])
  const [without, withPlugspan] = stdout.split("OpenCode 2 with plugspan")
  expect(without).toContain("The secret reached the model.")
  expect(withPlugspan).toMatch(/holds secrets[^]*API_KEY[^]*The secret stayed/)
})
