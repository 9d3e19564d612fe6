import { readdirSync, readFileSync } from "node:fs"
import { expect, test } from "vitest"
import { supportPage } from "../scripts/support-docs.ts"
import { V1_HOOKS, V2_HOOKS } from "../src/contract/hooks.ts"
import { V1_ON_V2 } from "../src/contract/support/v1-on-v2.ts"
import { V2_ON_V1 } from "../src/contract/support/v2-on-v1.ts"

const DIRECTIONS = [
  { folder: "v1-on-v2", heading: "OpenCode 1 plugins on OpenCode 2", table: V1_ON_V2 },
  { folder: "v2-on-v1", heading: "OpenCode 2 plugins on OpenCode 1", table: V2_ON_V1 },
]

/** A test proves a row by naming it in backticks in its title. */
function namesProved(folder: string) {
  const url = new URL(`${folder}/`, import.meta.url)
  const source = readdirSync(url)
    .filter((file) => file.endsWith(".test.ts"))
    .map((file) => readFileSync(new URL(file, url), "utf8"))
  const titles = [...source.join().matchAll(/\btest(?:\.(?:each|skipIf)\(.*?\))?\(\s*"(.*?)",/gs)].map(
    ([, title]) => title,
  )
  return new Set([...titles.join().matchAll(/`(.+?)`/g)].map(([, name]) => name))
}

test.each(DIRECTIONS)("each supported row of $folder has a test, and each lesser one a note", ({ folder, table }) => {
  const proved = namesProved(folder)
  const rows = Object.values(table).flatMap((section) => Object.entries(section))
  expect(rows.filter(([name, { level }]) => level !== "none" && !proved.has(name)).map(([name]) => name)).toEqual([])
  expect(rows.filter(([, { level, note }]) => level !== "full" && !note)).toEqual([])
})

test("each of OpenCode 1's hooks has a row", () => {
  expect(Object.keys(V1_ON_V2.Hooks).toSorted()).toEqual(V1_HOOKS.toSorted())
})

test("each of OpenCode 2's hooks has a row", () => {
  const hooks = Object.entries(V2_HOOKS).flatMap(([domain, names]) => names.map((name) => `${domain}.${name}`))
  expect(Object.keys(V2_ON_V1.Hooks).toSorted()).toEqual(hooks.toSorted())
})

test("docs/support.md is up to date", async () => {
  const page = supportPage(Object.fromEntries(DIRECTIONS.map(({ heading, table }) => [heading, table])))
  await expect(page).toMatchFileSnapshot("../docs/support.md")
})
