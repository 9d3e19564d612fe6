// npm run bench [-- SUITE...]: each file in suites/ exports a function that measures its rows.
import { readdirSync } from "node:fs"
import type { Row } from "./measure.ts"

const folder = new URL("suites/", import.meta.url)
const known = readdirSync(folder).map((file) => file.replace(/\.ts$/, ""))
const wanted = process.argv.length > 2 ? process.argv.slice(2) : known

for (const suite of wanted) {
  if (!known.includes(suite)) throw new Error(`There is no suite "${suite}". Choose from: ${known.join(", ")}`)
  const { default: measure } = (await import(`${folder.href}${suite}.ts`)) as { default(): Promise<Row[]> }
  console.log(suite)
  for (const { what, measured, limit, holds } of await measure()) {
    console.log(`  ${holds ? "ok  " : "MISS"} ${what}: ${measured} (${limit})`)
    if (!holds) process.exitCode = 1
  }
}
