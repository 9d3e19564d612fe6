import { once } from "node:events"
import { createServer } from "node:http"
import { json } from "node:stream/consumers"
import { afterEach, expect, onTestFinished, test, vi } from "vitest"
import { desktopCommand, post, run, userCommand } from "../../src/plugins/notify/channels.ts"
import { noticeOf } from "../../src/plugins/notify/notice.ts"
import { announceWaits } from "../../src/plugins/notify/waits.ts"
import { sandbox } from "./support.ts"

const TITLE = `-e "a" & do shell script 'b' $(c) %d% <!channel>`
const NOTICE = { event: "failed", title: TITLE, message: "C:\\new <b>", session: "s", project: "/" } as const

afterEach(() => {
  vi.restoreAllMocks()
  vi.useRealTimers()
})

test("on each system, the text is an argument or a variable", () => {
  const on = (platform) => (vi.spyOn(process, "platform", "get").mockReturnValue(platform), desktopCommand(NOTICE))
  expect(on("linux").slice(-3)).toEqual(["--", TITLE, "C:\\\\new &lt;b&gt;"])
  expect(on("darwin").slice(-3)).toEqual(["--", TITLE, NOTICE.message])
  expect(on("darwin").slice(0, -3).join()).not.toContain("shell script")
  expect(on("win32").at(-1)).toContain("$env:PLUGSPAN_TITLE")
  expect(on("win32").join()).not.toContain("shell script")
  expect(userCommand("x")[0]).toBe("powershell.exe")
})

test("a notice is one short line without secrets", () => {
  const { directory } = sandbox({ ".env": "API_KEY=canary-51d0c7e2b9f4" })
  const detail = `shell curl\n\0canary-51d0c7e2b9f4 https://me:hunter2@host ${"🐈".repeat(300)}`
  const { title, message } = noticeOf("permission", { state: "permission", sessionID: "s", detail }, directory)
  expect(title).toBe("project")
  expect(message).toMatch(/^Needs permission: shell curl \[redacted:API_KEY\] https:\/\/me:\[redacted\]@host 🐈+…$/u)
  expect([...message]).toHaveLength(200)
})

test("a command that fails is named", async () => {
  await expect(run(["no-such-notifier"], NOTICE)).rejects.toThrow("no-such-notifier is not installed")
  await expect(run(userCommand("exit 4"), NOTICE)).rejects.toThrow("exited with 4")
})

test("a webhook gets JSON, and its failure does not show its address", async () => {
  const bodies: unknown[] = []
  const server = createServer(async (request, response) => {
    bodies.push(await json(request))
    response.writeHead(request.url === "/good" ? 204 : 500).end()
  }).listen(0, "127.0.0.1")
  onTestFinished(() => void server.close())
  await once(server, "listening")
  const host = `127.0.0.1:${(server.address() as any).port}`
  await post(`http://${host}/good`, NOTICE)
  expect(bodies).toMatchObject([{ version: 1, ...NOTICE, text: expect.stringContaining("&lt;!channel&gt;") }])
  await expect(post(`http://${host}/token`, NOTICE)).rejects.toThrow(`The webhook at ${host} answered 500.`)
})

test("a wait is announced once, and auto-approved requests fall silent", () => {
  vi.useFakeTimers()
  const announced: unknown[] = []
  const { onTurn } = announceWaits(({ requestID }) => announced.push(requestID))
  const play = (...steps) => {
    for (const [state, requestID] of steps.map((step) => step.split(" "))) onTurn({ state, requestID, sessionID: "s" })
    vi.advanceTimersByTime(5000)
  }
  play("permission a", "permission b")
  play("answered a", "answered b", "permission c", "answered c", "permission d", "answered d")
  expect(announced).toEqual(["a", "c"])
  play("permission e")
  play("interrupted", "question f")
  expect(announced).toEqual(["a", "c", "e", "f"])
})
