import { existsSync, mkdirSync, symlinkSync } from "node:fs"
import path from "node:path"
import type { BrowserContext, Page } from "playwright-core"
import { afterAll, beforeAll, describe, expect, test } from "vitest"
import { pair } from "../../src/plugins/pets/install/pair.ts"
import { createHost, type Host } from "../../src/testing.ts"
import { until } from "../../src/testing/until.ts"
import { browser, client, type Paired, paired, site } from "./stage.ts"
import { button, openWaitingPet, petOn, petsOn } from "./web-page.ts"

const GENERATIONS = ["v1", "v2"] as const
const hosts = {} as Record<"v1" | "v2", Host>
let stage: Paired
let chromium: BrowserContext
let web: Awaited<ReturnType<typeof site>>
let page: Page
let board: Page
/** Answers the latest request as OpenCode's own prompt would. */
let answerInOpenCode: (reply: "once" | "reject") => void

beforeAll(async () => {
  stage = await paired()
  const starting = GENERATIONS.map(async (as) => {
    // The two share the pairing, but not OpenCode's database.
    const data = path.join(stage.data, as)
    mkdirSync(data)
    symlinkSync(path.dirname(stage.folder), path.join(data, "plugspan"))
    hosts[as] = await createHost({
      as,
      real: true,
      plugspan: { pets: true },
      env: { XDG_DATA_HOME: data },
      config: { permission: { bash: "ask", question: "allow" } },
      permissions: () => new Promise((resolve) => (answerInOpenCode = resolve)),
    })
  })
  ;[chromium, web] = await Promise.all([browser(stage.folder), site("<!doctype html><p>text"), ...starting])
  board = await chromium.newPage()
  await board.goto(stage.pageUrl)
  page = await chromium.newPage()
  await page.goto(web.url)
  for (const each of [board, page]) await each.emulateMedia({ reducedMotion: "reduce" })
  chromium.setDefaultTimeout(60_000)
})
afterAll(async () => {
  await Promise.all([chromium?.close(), ...Object.values(hosts).map((host) => host.close())])
  web?.close()
  stage.remove()
})

const shell = (command: string) => ({ tool: "bash", args: { command, description: "test" } })
const panel = () => board.getByRole("main")
const row = (title: string) => board.getByRole("navigation").getByRole("button").filter({ hasText: title })

describe.each(GENERATIONS)("on %s, with the other OpenCode running", (as) => {
  const made = (file: string) => existsSync(path.join(hosts[as].directory, file))

  test("a pet thinks, asks, is allowed, is denied, is done, and takes the next message", async () => {
    const host = hosts[as]
    const thinks = async () => (await petOn(page, "Thinking")) && shell("echo yes > allowed && echo again")
    const turn = host.turn("Go", [thinks, { text: "One more thing.", ...shell("touch denied") }], {
      title: `Main ${as}`,
      scripts: { FOLLOW: ["Heard you."] },
    })
    await until(() => host.permissions.length)
    const opened = await openWaitingPet(page)
    expect(await opened.locator("pre").textContent()).toBe("echo yes > allowed && echo again")
    await opened.getByText(`OpenCode ${as.slice(1)}`).waitFor()
    await button(opened, "Allow").click()
    await opened.getByText("touch denied").waitFor()
    await opened.getByText("One more thing.").waitFor()
    await button(opened, "Deny").click()
    const { session } = await turn
    await until(async () => (await petsOn(page)).every(({ label }) => label.endsWith("Done")))
    await petOn(page, "Done")
    expect([made("allowed"), made("denied")]).toEqual([true, false])

    await opened.getByLabel("Next message").fill("FOLLOW this")
    await opened.keyboard.press("Enter")
    await opened.getByText("Heard you.").waitFor()
    expect([host.requests.at(-1)?.session, host.requests.at(-1)?.user.at(-1)]).toEqual([session, "FOLLOW this"])
    await opened.close()
  })

  test("OpenCode's own prompt can answer first, and Always lasts", async () => {
    const host = hosts[as]
    const asked = host.permissions.length
    const turn = host.turn("Go", ["mkdir first", "touch second", "touch third"].map(shell), { title: `Race ${as}` })
    await row(`Race ${as}`).click()
    await panel().getByText("mkdir first").waitFor()
    await until(() => host.permissions.length > asked)
    answerInOpenCode("once")
    await panel().getByText("touch second").waitFor()
    await button(board, "Always").click()
    await turn
    expect([["first", "second", "third"].every(made), host.permissions.length - asked]).toEqual([true, 2])
    await button(board, "Dismiss").click()
    await row(`Race ${as}`).waitFor({ state: "detached" })
  })

  test("a subagent asks through its parent, and both leave when the session is deleted", async () => {
    const task = { tool: "task", args: { description: "Look", prompt: "CHILD", subagent_type: "general" } }
    const turn = hosts[as].turn("Go", [task], { title: `Parent ${as}`, scripts: { CHILD: [shell("mkdir child")] } })
    await row(`Parent ${as}`).click()
    await panel()
      .getByText(/^Subagent \w+ wants to run a command$/)
      .waitFor()
    await board.getByText("1 subagent").waitFor()
    await button(board, "Allow").click()
    const { session } = await turn
    expect(made("child")).toBe(true)
    await hosts[as].api("DELETE", `${as === "v2" ? "/api" : ""}/session/${session}`)
    await row(`Parent ${as}`).waitFor({ state: "detached" })
    expect(await row("Look").count()).toBe(0)
  })

  test("a question is the user's turn, Stop ends it, and a failure is shown", async () => {
    const options = [{ label: "Tabs", description: "Tabs" }]
    const question = {
      tool: "question",
      args: { questions: [{ question: "Tabs or spaces?", header: "Style", options }] },
    }
    const turn = hosts[as].turn("Go", [question], { title: `Question ${as}` })
    await row(`Question ${as}`).filter({ hasText: "Your Turn" }).click()
    await panel().getByText("Tabs or spaces?").waitFor()
    await button(board, "Stop").click()
    const { session } = await turn
    await row(`Question ${as}`).filter({ hasText: "Done" }).waitFor()
    await hosts[as].turn("Again", [{ error: "out of credit" }], { session })
    await panel().getByText("out of credit").waitFor()
  })
})

test("a new pairing ends the hub, and the sessions start the next one", async () => {
  await pair(stage.folder, { reset: true })
  await board.getByText("Waiting for OpenCode").waitFor()
  await board.reload()
  for (const as of GENERATIONS) await row(`Main ${as}`).waitFor()
  await expect(client(stage.pairing, "viewer")).rejects.toThrow("did not welcome")
})

test("a request outlives a reload of OpenCode 2's plugins, and a finished pet leaves in time", async () => {
  const turn = hosts.v2.turn("Go", [shell("mkdir reloaded")], { title: "Reload" })
  await row("Reload").filter({ hasText: "Your Turn" }).waitFor()
  const [config, brief] = ["~/.config/opencode/opencode.json", '"pets": { "lingerMinutes": 0.001 }']
  hosts.v2.write({ [config]: hosts.v2.read(config).replace('"pets": true', brief) })
  await row("Main v2").waitFor({ state: "detached" })
  await row("Reload").click()
  await button(board, "Allow").click()
  expect((await turn).calls[0]?.status).toBe("completed")
  await row("Reload").waitFor({ state: "detached" })
})

test("pets leave with their OpenCode", async () => {
  await Promise.all(Object.values(hosts).map((host) => host.stop()))
  await board.getByText("Start a session").waitFor()
})
