import { once } from "node:events"
import { request } from "node:http"
import { type AddressInfo, createConnection, createServer } from "node:net"
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest"
import { WebSocket } from "ws"
import { type Hub, startHub } from "../../src/plugins/pets/hub/server.ts"
import { extensionId } from "../../src/plugins/pets/pairing.ts"
import { LIMITS } from "../../src/plugins/pets/protocol/limits.ts"
import { connect } from "../../src/plugins/pets/protocol/link.ts"
import { until } from "../../src/testing/until.ts"
import { client, type Paired, paired, type TestClient } from "./stage.ts"

let stage: Paired
let hub: Hub
let address: { port: number; token: string }
let agent: TestClient
let viewer: TestClient

beforeAll(async () => void (stage = await paired()))
afterAll(() => stage.remove())
beforeEach(async () => {
  hub = await startHub({ ...stage.pairing, port: 0 })
  address = { port: hub.port, token: stage.pairing.token }
  ;[agent, viewer] = await Promise.all([client(address, "agent"), client(address, "viewer")])
  agent.report({ id: "one", title: "private title" })
  await hears(viewer)
})
afterEach(() => hub.close())

const hears = (who: TestClient): Promise<any> => until(() => who.heard.shift())

describe("passing messages", () => {
  test("a late viewer gets the present state, and a pet keeps its name", async () => {
    agent.report({ id: "one", state: "done" })
    const update = await hears(viewer)
    expect(update.session.state).toBe("done")
    expect(await hears(await client(address, "viewer"))).toEqual(update)
  })

  test("a command reaches its session's agent, and the result only the viewer that asked", async () => {
    const [otherAgent, otherViewer] = await Promise.all([client(address, "agent"), client(address, "viewer")])
    viewer.send({ type: "prompt", ref: 7, sessionID: "one", text: "go on" })
    const { ref, ...command } = await hears(agent)
    expect(command).toEqual({ type: "prompt", sessionID: "one", text: "go on" })
    agent.send({ type: "result", ref, error: "busy" })
    expect(await hears(viewer)).toEqual({ type: "result", ref: 7, error: "busy" })
    expect([...otherAgent.heard, ...otherViewer.heard.map(({ type }) => type)]).toEqual(["session"])
  })

  test("an agent that dies takes its sessions along, and fails their commands", async () => {
    viewer.send({ type: "interrupt", ref: 1, sessionID: "one" })
    await hears(agent)
    agent.close()
    expect(await hears(viewer)).toEqual({ type: "gone", sessionID: "one" })
    expect(await hears(viewer)).toEqual({ type: "result", ref: 1, error: "This session has ended." })
    viewer.send({ type: "interrupt", ref: 2, sessionID: "one" })
    expect(await hears(viewer)).toEqual({ type: "result", ref: 2, error: "This session has ended." })
  })

  test("a session that another process took over outlives the first", async () => {
    const heir = await client(address, "agent")
    heir.report({ id: "one" })
    await hears(viewer)
    agent.close()
    await until(() => hub.peers() === 2)
    viewer.send({ type: "dismiss", ref: 1, sessionID: "one" })
    expect(await hears(heir)).toMatchObject({ type: "dismiss" })
    expect(viewer.heard).toEqual([])
  })
})

describe("limits", () => {
  test("every pet has its own name, up to the limit of sessions", async () => {
    for (let index = 0; index < LIMITS.sessions; index++) agent.report({ id: `more${index}` })
    expect(await hears(agent)).toEqual({ type: "refused", reason: "The hub holds 1000 sessions." })
    await until(() => viewer.heard.length === LIMITS.sessions - 1)
    expect(new Set(viewer.heard.map((message: any) => message.pet.name)).size).toBe(LIMITS.sessions - 1)
  })

  test("the largest session fits in a frame, whatever its characters", async () => {
    const [id, line, answer, detail] = [LIMITS.id, LIMITS.line, LIMITS.answer, LIMITS.request].map((n) =>
      "\0".repeat(n),
    )
    const lines = Object.fromEntries(
      ["agent", "directory", "title", "activity", "error", "question"].map((k) => [k, line]),
    )
    agent.report({ id, parentID: id, ...lines, answer, request: { id, action: line, always: line, detail } })
    expect((await hears(viewer)).session.request.detail).toBe(detail)
  })

  test("a wrong message is refused with its cause, and the next one is taken", async () => {
    agent.report({ id: "one", answer: "x".repeat(LIMITS.answer + 1) })
    expect((await hears(agent)).reason).toMatch(/Too big[^]*session\.answer/)
    agent.send({ type: "reply", ref: 1, sessionID: "one", requestID: "r", decision: "once" })
    expect((await hears(agent)).type).toBe("refused")
    agent.report({ id: "one", answer: "fine" })
    expect((await hears(viewer)).session.answer).toBe("fine")
  })

  test("a frame past the limit ends the connection", async () => {
    agent.report({ id: "one", answer: "x".repeat(LIMITS.frameBytes) })
    await agent.closed
    expect(await hears(viewer)).toEqual({ type: "gone", sessionID: "one" })
  })
})

describe("who gets in", () => {
  async function statusOf(role: string, headers: Record<string, string>, query = "") {
    const upgrade = { connection: "upgrade", upgrade: "websocket", "sec-websocket-version": 13 }
    const key = { "sec-websocket-key": Buffer.alloc(16).toString("base64") }
    const url = `http://127.0.0.1:${hub.port}/v1/${role}?nonce=0123456789abcdef${query}`
    const call = request(url, { headers: { ...upgrade, ...key, ...headers } }).end()
    const [response] = await Promise.race([once(call, "response"), once(call, "upgrade")])
    response.socket.destroy()
    return response.statusCode
  }

  test("only our extension and a local file may connect from a browser, and only to watch", async () => {
    const ours = `chrome-extension://${extensionId(stage.pairing)}`
    const pass = `&pass=${extensionId(stage.pairing)}`
    for (const origin of [ours, "file://", "null"]) expect(await statusOf("viewer", { origin }, pass)).toBe(101)
    for (const guess of ["", "&pass=a"]) expect(await statusOf("viewer", { origin: "null" }, guess)).toBe(403)
    const others = ["https://example.com", `http://127.0.0.1:${hub.port}`, `chrome-extension://${"a".repeat(32)}`, ""]
    for (const origin of others) expect(await statusOf("viewer", { origin }, pass)).toBe(403)
    expect(await statusOf("agent", { origin: ours })).toBe(403)
  })

  test("a name that was made to point at this computer is refused", async () => {
    expect(await statusOf("viewer", { host: `example.com:${hub.port}` })).toBe(403)
  })

  test("without the token there is nothing but a nonce", async () => {
    const socket = new WebSocket(`ws://127.0.0.1:${hub.port}/v1/viewer?nonce=0123456789abcdef`)
    const frames: string[] = []
    socket.on("message", (frame) => frames.push(String(frame)) && socket.send('{"type":"hello"}'))
    await once(socket, "close")
    expect(frames).toEqual([expect.stringMatching(/^[\da-f-]{36}$/)])
    await expect(client({ ...address, token: "w".repeat(43) }, "viewer")).rejects.toThrow("did not welcome")
    const plain = await fetch(`http://127.0.0.1:${hub.port}/page.html`)
    expect([plain.status, await plain.text()]).toEqual([403, ""])
  })

  test("a client tells nothing to a hub that lacks the token", async () => {
    const stranger = await startHub({ ...stage.pairing, token: "w".repeat(43), port: 0 })
    onTestFinished(stranger.close)
    await expect(client({ ...address, port: stranger.port }, "agent")).rejects.toThrow("did not welcome")
  })

  test("a program between a client and the hub reads nothing, and cannot repeat a command", async () => {
    const seen: Buffer[] = []
    let repeat = () => {}
    const relay = createServer((near) => {
      const far = createConnection(hub.port, "127.0.0.1")
      near.on("data", (bytes) => (repeat = () => void far.write(bytes)))
      far.on("data", (bytes) => seen.push(bytes))
      near.pipe(far).pipe(near)
    })
    await once(relay.listen(0, "127.0.0.1"), "listening")
    onTestFinished(() => void relay.close())
    const relayed = await connect(
      { ...address, port: (relay.address() as AddressInfo).port },
      {
        role: "viewer",
        openSocket: (url) => new WebSocket(url, { headers: { host: `127.0.0.1:${hub.port}` } }),
        onMessage() {},
      },
    )
    relayed!.send({ type: "interrupt", ref: 1, sessionID: "one" })
    await hears(agent)
    repeat()
    await relayed!.closed
    expect(agent.heard).toEqual([])
    expect(Buffer.concat(seen).toString()).not.toMatch(new RegExp(`private title|${address.token}`))
  })
})
