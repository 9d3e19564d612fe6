import fs from "node:fs"
import path from "node:path"
import { describe, expect, test } from "vitest"
import { lintPaths } from "../../src/lint/index.ts"
import { RULES } from "../../src/lint/rules/index.ts"
import { sharedHost, type TestHost } from "../support/hosts.ts"
import { rulesBrokenBy } from "./project.ts"
import { CONTROL, type Proof } from "./proofs/builders.ts"
import { FATAL_ON_V1 } from "./proofs/v1-fatal.ts"
import { ON_V1 } from "./proofs/v1.ts"
import { ON_V2 } from "./proofs/v2.ts"

const SYNC_GUARD = `export const P = () => ({ "tool.execute.before"({ tool }) { if (tool === "bash") throw new Error("blocked") } })`
const filesOf = (proofs: Proof[]) => Object.assign({}, CONTROL, ...proofs.map(({ files }) => files))

async function prove({ rule, files, shows }: Proof, host: TestHost) {
  const { findings } = await lintPaths([host.directory])
  const file = path.join(host.directory, Object.keys(files)[0])
  expect(findings.filter((finding) => finding.file === file).map((finding) => finding.rule)).toContain(rule)
  await shows(host)
}

test("every rule has a proof", () => {
  const proved = [...ON_V1, ...FATAL_ON_V1, ...ON_V2].map(({ rule }) => rule)
  // packaging.test.ts proves the first two. The third repeats the support table, whose rows have their own tests.
  const elsewhere = ["unpinned-plugin", "git-install", "bridge-difference"]
  expect(RULES.map(({ id }) => id).filter((id) => ![...proved, ...elsewhere].includes(id))).toEqual([])
})

describe("on OpenCode 1", () => {
  const globalConfig = { permission: { bash: { date: "ask" } } }
  const host = sharedHost({ as: "v1", real: true, plugspan: false, files: filesOf(ON_V1), globalConfig })

  test.for(ON_V1)("$rule: $claim", (proof) => prove(proof, host))

  async function restartWith(files: Proof["files"]) {
    await host.api("POST", "/global/dispose")
    fs.rmSync(path.join(host.directory, ".opencode/plugins"), { recursive: true })
    host.write(files)
  }

  test("a sync hook, which lint accepts, runs", async () => {
    await restartWith({ ".opencode/plugins/sync.js": SYNC_GUARD })
    expect(await rulesBrokenBy(SYNC_GUARD)).toEqual([])
    expect((await host.call("bash", { command: "true" })).output).toContain("blocked")
  })

  test.for(FATAL_ON_V1)("$rule: $claim", async (proof) => {
    await restartWith(proof.files)
    await prove(proof, host)
  })

  test("a restart without those plugins works again", async () => {
    await restartWith(CONTROL)
    expect((await host.turn("hi")).text).toBe("done")
  })
})

describe("on OpenCode 2", () => {
  const host = sharedHost({
    as: "v2",
    real: true,
    plugspan: false,
    files: { ...filesOf(ON_V2), ".opencode/plugins/old.js": SYNC_GUARD },
  })

  test.for(ON_V2)("$rule: $claim", (proof) => prove(proof, host))

  test("an OpenCode 1 guard is dropped, which lint says", async () => {
    const { plugins } = await lintPaths([host.directory])
    expect(plugins).toContainEqual({ file: path.join(host.directory, ".opencode/plugins/old.js"), api: "v1" })
    expect((await host.call("bash", { command: "true" })).status).toBe("completed")
  })
})
