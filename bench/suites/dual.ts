import { fileURLToPath } from "node:url"
import { gzipSync } from "node:zlib"
import { bundled } from "../../scripts/bundle-source.ts"
import type { Row } from "../measure.ts"

const INDEX = JSON.stringify(fileURLToPath(new URL("../../dist/index.js", import.meta.url)))
const LIMITS_KB = { dual: 265, dualFromV1: 170, dualFromV2: 135 }

const kb = (code: string | Buffer): number => Math.round(Buffer.byteLength(code) / 1000)

async function row(name: string, limit: number): Promise<Row> {
  const source = `import { ${name} } from ${INDEX}\nexport default ${name}({ id: "a" })`
  const [whole, entry] = [await bundled(source), await bundled(source, { codeSplitting: true })]
  return {
    what: `${name}, minified`,
    measured: `${kb(whole)} kB (${kb(gzipSync(whole))} kB gzipped, ${kb(entry)} kB entry when split)`,
    limit: `at most ${limit} kB`,
    holds: kb(whole) <= limit,
  }
}

/** What a plugin with two hand-written halves imports instead. */
async function besideOfficialHelpers(): Promise<Row> {
  const ours = kb(await bundled(`export { dual } from ${INDEX}`))
  const theirs = kb(
    await bundled(`import { tool } from "@opencode-ai/plugin"
      import { Plugin } from "@opencode/plugin"
      export default { ...Plugin.define({ id: "a" }), tool }`),
  )
  return {
    what: "dual, beside OpenCode's two helpers",
    measured: `${ours} kB, tool and Plugin.define ${theirs} kB, ${(ours / theirs).toFixed(2)}×`,
    limit: "at most 1×",
    holds: ours <= theirs,
  }
}

export default (): Promise<Row[]> =>
  Promise.all([...Object.entries(LIMITS_KB).map(([name, limit]) => row(name, limit)), besideOfficialHelpers()])
