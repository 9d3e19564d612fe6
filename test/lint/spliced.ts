import fc from "fast-check"
import { CASES } from "./cases/index.ts"

const SOURCES = Object.values(CASES)
  .flatMap(({ bad, good }) => [...bad, ...good])
  .filter((files) => typeof files === "string" && files.length < 2000) as string[]

const source = fc.constantFrom(...SOURCES).map((text) => text.split(/(?=[ ({,;.])/))

/** One of the rules' cases, with a few of its pieces replaced by another's. */
export const splicedPlugin = fc
  .tuple(source, source, fc.nat(60), fc.nat(60), fc.nat(3))
  .map(([a, b, at, from, length]) => a.toSpliced(at, length, ...b.slice(from, from + length)).join(""))
