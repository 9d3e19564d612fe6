import fc from "fast-check"
import { expect, test } from "vitest"
import { parseDotenv } from "../../src/plugins/env/dotenv.ts"

const valuesOf = (text) => Object.fromEntries(parseDotenv(text).assignments.map(({ name, value }) => [name, value]))

test.each([
  ["A=1\r\nB = two words  \rC=", { A: "1", B: "two words", C: "" }],
  ["# note\n\nexport A=1 # why\nB=a#b\nC= # none", { A: "1", B: "a#b", C: "" }],
  ['A="x # y" # z\nB="l1\\nl2 \\"q\\" C:\\dir"', { A: "x # y", B: 'l1\nl2 "q" C:\\dir' }],
  ["A='l1\nB=\\n'\nC=`it's`", { A: "l1\nB=\\n", C: "it's" }],
  ["URL=postgres://u:p@h/db?a=b", { URL: "postgres://u:p@h/db?a=b" }],
])("it reads %j", (text, values) => {
  expect(valuesOf(text)).toEqual(values)
  expect(parseDotenv(text).badLines).toEqual([])
})

test("it names the lines that it cannot read, and keeps the others", () => {
  const text = "A='1\n2'\njust words\nB=\"never closed\nC=3\nD=\0"
  expect(parseDotenv(text).badLines).toEqual([3, 4, 6])
  expect(valuesOf(text)).toEqual({ A: "1\n2", C: "3" })
})

test("any value survives double quotes", () => {
  const text = fc.string({ unit: fc.constantFrom(..."ab \n\t\"'`\\#=$é") })
  const property = fc.property(text, text, (A, B) => {
    expect(valuesOf(`A=${JSON.stringify(A)}\nB=${JSON.stringify(B)}`)).toEqual({ A, B })
  })
  fc.assert(property, { seed: 5, numRuns: 300 })
})
