import { describe, expect, test } from "vitest"
import { RULES } from "../../src/lint/rules/index.ts"
import { CASES } from "./cases/index.ts"
import { lint, rulesBrokenBy } from "./project.ts"

test("every rule has cases", () => {
  expect(Object.keys(CASES).sort()).toEqual(RULES.map(({ id }) => id).sort())
})

describe.each(Object.entries(CASES))("%s", (rule, { bad, good }) => {
  test.for(bad)("finds fault %#", async (files) => {
    expect(await rulesBrokenBy(files)).toEqual([rule])
  })

  test.for(good)("accepts near miss %#", async (files) => {
    expect((await lint(files)).findings.map((finding) => `${finding.rule}: ${finding.message}`)).toEqual([])
  })
})
