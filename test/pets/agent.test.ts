import { spawn } from "node:child_process"
import { once } from "node:events"
import { chmodSync, readFileSync, writeFileSync } from "node:fs"
import { createServer } from "node:net"
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest"
import { openUplink } from "../../src/plugins/pets/agent/uplink.ts"
import { isListening } from "../../src/plugins/pets/hub/launch.ts"
import { startHub } from "../../src/plugins/pets/hub/server.ts"
import { pair, unpair } from "../../src/plugins/pets/install/pair.ts"
import { pairingFile } from "../../src/plugins/pets/pairing.ts"
import { until } from "../../src/testing/until.ts"
import { client, type Paired, paired } from "./stage.ts"

let stage: Paired
beforeEach(async () => {
  stage = await paired()
  vi.stubEnv("XDG_DATA_HOME", stage.data)
})
afterEach(() => stage.remove())

function startAgent(id = "private-id") {
  const problems: string[] = []
  const session = { id, agent: "Test", directory: "/", state: "done" } as const
  const reporter = { log() {}, toast() {}, problem: ({ cause }: any) => void problems.push(cause) }
  const uplink = openUplink({ sessions: () => [session], obey: async () => {} }, reporter)
  onTestFinished(uplink.stop)
  return problems
}

async function sessionsAtHub(count: number, pairing = stage.pairing) {
  const viewer = await until(() => client(pairing, "viewer").catch(() => undefined))
  await until(() => viewer.heard.length === count)
  return viewer.heard.map((message: any) => message.session.id).sort()
}

test("when the hub is killed, the agents start one other and say everything again", async () => {
  const hub = spawn(process.execPath, ["dist/plugins/pets/hub/main.entry.js", stage.folder])
  await until(() => isListening(stage.pairing.port))
  const problems = ["a", "b"].map(startAgent)
  expect(await sessionsAtHub(2)).toEqual(["a", "b"])
  hub.kill("SIGKILL")
  await once(hub, "exit")
  expect(await sessionsAtHub(2)).toEqual(["a", "b"])
  expect(problems.flat()).toEqual([])
})

test("an agent says that no browser is paired, and connects once one is", async () => {
  unpair(stage.folder)
  const problems = startAgent()
  expect(await until(() => problems[0])).toBe('No browser is paired. Run "plugspan pets".')
  expect(await sessionsAtHub(1, await pair(stage.folder, { port: 0 }))).toEqual(["private-id"])
})

test("another program on the port is named, and gets neither token nor session", async () => {
  let received = ""
  const other = createServer((socket) =>
    socket.on("error", () => {}).on("data", (bytes) => (received += bytes) && socket.end()),
  )
  await once(other.listen(stage.pairing.port, "127.0.0.1"), "listening")
  onTestFinished(() => void other.close())
  const problems = startAgent()
  expect(await until(() => problems[0])).toContain(`Another program listens on port ${stage.pairing.port}`)
  expect(received).toMatch(/^GET \/v1\/agent/)
  expect(received).not.toMatch(new RegExp(`private-id|${stage.pairing.token}`))
})

test.each([
  ["is open to other users", (file: string) => chmodSync(file, 0o644)],
  ["is not a version 1 pairing", (file: string) => writeFileSync(file, readFileSync(file).subarray(0, 70))],
])("a token file that %s is refused", async (cause, spoil) => {
  const file = pairingFile(stage.folder)
  spoil(file)
  await expect(pair(stage.folder)).rejects.toThrow(`${file} ${cause}. Run "plugspan pets --reset" to pair again.`)
  expect((await pair(stage.folder, { reset: true, port: 0 })).token).not.toBe(stage.pairing.token)
})

test("the agent in the protocol's page works", async () => {
  onTestFinished((await startHub(stage.pairing)).close)
  const [, source = ""] = /```js\n([^]*?)```/.exec(readFileSync("docs/pets-protocol.md", "utf8")) ?? []
  const parrot = spawn(process.execPath, ["--input-type=module", "-e", source])
  onTestFinished(() => void parrot.kill())
  const viewer = await client(stage.pairing, "viewer")
  const { session }: any = await until(() => viewer.heard.shift())
  viewer.send({ type: "prompt", ref: 1, sessionID: session.id, text: "héllo" })
  await until(() => viewer.heard.length === 2)
  expect(viewer.heard).toMatchObject([{ session: { answer: "You said: héllo" } }, { type: "result", ref: 1 }])
})
