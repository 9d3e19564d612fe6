import { readFileSync } from "node:fs"
import type { BrowserContext, Page } from "playwright-core"
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest"
import { type Hub, startHub } from "../../src/plugins/pets/hub/server.ts"
import { extensionId } from "../../src/plugins/pets/pairing.ts"
import { until } from "../../src/testing/until.ts"
import { browser, client, type Paired, paired, site, type TestClient } from "./stage.ts"
import { button, openWaitingPet, petOn, petsOn } from "./web-page.ts"

const request = { id: "r1", action: "shell", detail: "npm run private-command", always: "npm run *" }
const asking = {
  id: "ses_private",
  title: "private title",
  state: "waiting",
  answer: "private answer",
  request,
} as const
const ARTICLE = `<!doctype html><body style="margin:0"><p style="height:150vh">text</p>`

let stage: Paired
let hub: Hub
let chromium: BrowserContext
let web: Awaited<ReturnType<typeof site>>
let page: Page
let agent: TestClient

beforeAll(async () => {
  stage = await paired()
  hub = await startHub(stage.pairing)
  ;[chromium, web] = await Promise.all([browser(stage.folder), site(ARTICLE)])
  page = chromium.pages()[0]!
})
afterAll(async () => {
  await chromium.close()
  web.close()
  hub.close()
  stage.remove()
})
beforeEach(async () => void (agent = await client(stage.pairing, "agent")))
afterEach(async () => {
  agent.close()
  await agent.closed
  for (const other of chromium.pages()) if (other !== page) await other.close()
})

const command = (): Promise<any> => until(() => agent.heard.shift())
const noPets = (on: Page) => on.waitForSelector("plugspan-pets", { state: "detached" })

describe("on a web page", () => {
  beforeEach(async () => {
    await page.goto(web.url)
    await noPets(page)
  })

  test("pets come and go without moving the page or taking its clicks", async () => {
    const layout = () =>
      page.evaluate(() => {
        const { scrollWidth, scrollHeight } = document.documentElement
        const box = document.querySelector("p")!.getBoundingClientRect().toJSON()
        return [scrollWidth, scrollHeight, box, document.body.innerHTML, document.elementFromPoint(20, 700)?.tagName]
      })
    const before = await layout()
    agent.report(asking)
    await petOn(page, "Your Turn")
    expect(await layout()).toEqual(before)
    agent.send({ type: "gone", sessionID: asking.id })
    await noPets(page)
  })

  test("a pet walks, but not with reduced motion", async () => {
    agent.report({ id: "a" })
    const { x } = await petOn(page, "Thinking")
    await until(async () => (await petOn(page, "Thinking")).x !== x)
    await page.emulateMedia({ reducedMotion: "reduce" })
    const still = await petOn(page, "Thinking")
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))))
    expect(await petOn(page, "Thinking")).toEqual(still)
  })

  test("a crowd shows whoever waits, and counts the rest", async () => {
    for (let index = 0; index < 20; index++) agent.report({ id: `a${index}` })
    agent.report(asking)
    await petOn(page, "15 more")
    expect((await petsOn(page)).filter(({ label }) => label.endsWith("Your Turn"))).toHaveLength(1)
  })

  test("the keyboard alone answers a request, on a page with a strict policy too", async () => {
    const strict = await site(ARTICLE, {
      "content-security-policy": "default-src 'none'; require-trusted-types-for 'script'",
    })
    onTestFinished(strict.close)
    agent.report({ id: "other" })
    agent.report(asking)
    await page.goto(strict.url)
    await petOn(page, "Your Turn")
    for (const key of ["Tab", "Tab"]) await page.keyboard.press(key)
    const [opened] = await Promise.all([chromium.waitForEvent("page"), page.keyboard.press("Enter")])
    await opened.waitForSelector("fieldset:enabled")
    const focused = () => opened.evaluate(() => document.activeElement?.textContent)
    await until(() => opened.keyboard.press("Tab").then(async () => (await focused()) === "Always"))
    await opened.keyboard.press("Enter")
    expect(await command()).toMatchObject({ type: "reply", sessionID: asking.id, requestID: "r1", decision: "always" })
    await Promise.all([opened.waitForEvent("close"), opened.keyboard.down("Escape").catch(() => {})])
  })

  test("pets can be hidden on one site", async () => {
    const elsewhere = await site(ARTICLE)
    onTestFinished(elsewhere.close)
    agent.report(asking)
    const hide = (await openWaitingPet(page)).getByLabel(`Hide pets on ${new URL(web.url).host}`)
    await hide.check()
    await noPets(page)
    await page.goto(elsewhere.url)
    await petOn(page, "Your Turn")
    await page.goto(web.url)
    await hide.uncheck()
    await petOn(page, "Your Turn")
  })

  test("the page's own script reads nothing and clicks nothing", async () => {
    agent.report(asking)
    const pet = await petOn(page, "Your Turn")
    const targets = {
      ...pet,
      port: hub.port,
      extension: `chrome-extension://${extensionId(stage.pairing)}`,
      local: stage.pageUrl,
    }
    const got = await page.evaluate(async ({ x, y, port, extension, local }) => {
      const host = document.elementFromPoint(x, y) as HTMLElement
      host.click()
      host.dispatchEvent(new MouseEvent("click", { clientX: x, clientY: y, bubbles: true, composed: true }))
      const socket = new WebSocket(`ws://127.0.0.1:${port}/v1/viewer?nonce=0123456789abcdef`)
      const opened = new Promise(
        (resolve) => ([socket.onopen, socket.onerror] = [() => resolve(true), () => resolve(false)]),
      )
      const urls = [`${extension}/background.js`, `${extension}/window.html`, local, `http://127.0.0.1:${port}/`]
      return {
        host: host.outerHTML,
        shadow: host.shadowRoot,
        found: ["private", "Your Turn"].filter((text) => (window as any).find(text)),
        opened: await opened,
        fetched: await Promise.all(urls.map((url) => fetch(url).then(Boolean, () => false))),
        messaging: typeof (window as any).chrome?.runtime,
      }
    }, targets)
    expect(got).toEqual({
      host: "<plugspan-pets></plugspan-pets>",
      shadow: null,
      found: [],
      opened: false,
      fetched: [false, false, false, false],
      messaging: "undefined",
    })
    expect([chromium.pages().length, agent.heard]).toEqual([1, []])
  })

  test("the page's process holds no text of a session and no token", async () => {
    agent.report(asking)
    await openWaitingPet(page)
    const devtools = await chromium.newCDPSession(page)
    const everything = JSON.stringify(await devtools.send("DOM.getDocument", { depth: -1, pierce: true }))
    expect(everything).toContain("Your Turn")
    expect(everything).not.toContain("private")
    expect(readFileSync(`${stage.folder}/extension/content.js`, "utf8")).not.toContain(stage.pairing.token)
  })
})

describe("the local page", () => {
  beforeEach(async () => void (await page.goto(stage.pageUrl)))
  const panel = () => page.getByRole("main")

  test("subagents fold under their parent, which asks for them", async () => {
    agent.report({ id: "parent", title: "Parent" })
    agent.report({ id: "far", title: "Far", directory: "C:\\work\\docs" })
    agent.report({ id: "child", parentID: "parent", title: "Child" })
    agent.report({ ...asking, id: "grandchild", parentID: "child" })
    await button(page, "Allow").click()
    expect(await command()).toMatchObject({ sessionID: "grandchild", decision: "once" })
    const list = page.getByRole("navigation")
    expect(await list.innerText()).toMatch(
      /^shop\s+\w+\s+Parent\s+Your Turn\s+2 subagents\s+docs\s+\w+\s+Far\s+Thinking\s*$/,
    )
    await list.getByText("2 subagents").click()
    await list.getByText("Parent").click()
    await page.keyboard.press("ArrowDown")
    await panel().getByText("Child").waitFor()
  })

  test("the model's text stays text, and hidden characters in a command show", async () => {
    const markup = '<img src=x onerror="document.title=1"></script>'
    agent.report({
      ...asking,
      title: markup,
      answer: markup,
      request: { ...request, detail: `${markup}\u202e\r\u001b` },
    })
    expect(await panel().locator("pre").textContent()).toBe(`${markup}\\u{202e}\\u{d}\\u{1b}`)
    expect(await panel().locator(".answer").textContent()).toBe(markup)
    expect(await page.locator("img").count()).toBe(0)
  })

  test("a request that cannot be shown can only be denied", async () => {
    agent.report({ ...asking, request: { ...request, detail: undefined } })
    await button(page, "Deny").waitFor()
    expect(await panel().locator("fieldset button").allTextContents()).toEqual(["Deny"])
  })

  test("a click counts only once the request has been in front of the user", async () => {
    agent.report(asking)
    await page.waitForSelector("fieldset:enabled")
    const afterFocus = await page.evaluate(
      () => dispatchEvent(new Event("focus")) && document.querySelector("fieldset")!.disabled,
    )
    await page.waitForSelector("fieldset:enabled")
    const watch = await page.evaluateHandle(() => ({
      afterChange: new Promise((resolve) => {
        const card = document.querySelector(".story > div")!
        new MutationObserver(() => resolve(card.querySelector("fieldset")!.disabled)).observe(card, { childList: true })
      }),
    }))
    agent.report({ ...asking, request: { ...request, id: "r2" } })
    expect([afterFocus, await watch.evaluate(({ afterChange }) => afterChange)]).toEqual([true, true])
  })

  test("clicks in quick succession never get through", async () => {
    const own = await chromium.newPage()
    await own.addInitScript(() => {
      // Holds back the arming timer, to see whether a click replaces it.
      const start = setTimeout
      Object.assign(window, { armings: 0 })
      window.setTimeout = ((run: () => void, ms = 0) =>
        ms === 600 ? -++(window as any).armings : start(run, ms)) as any
    })
    agent.report(asking)
    await own.goto(stage.pageUrl)
    await button(own, "Allow").click({ force: true })
    const armings = () => own.evaluate(() => (window as any).armings)
    const before = await armings()
    await button(own, "Allow").click({ force: true })
    expect([await armings(), agent.heard]).toEqual([before + 1, []])
  })

  test("a draft outlives a failure and a restart of the hub", async () => {
    const sessions = [{ id: "first" }, { id: "second", title: "Second" }]
    for (const session of sessions) agent.report(session)
    await page.getByRole("navigation").getByText("Second").click()
    const box = page.getByLabel("Next message")
    await box.fill("go on")
    await box.press("Enter")
    agent.send({ type: "result", ref: (await command()).ref, error: "no model" })
    await panel().getByText("no model").waitFor()

    hub.close()
    await page.getByText("Waiting for OpenCode").waitFor()
    hub = await startHub(stage.pairing)
    agent = await client(stage.pairing, "agent")
    for (const session of sessions) agent.report(session)
    await panel().getByText("Second").waitFor()
    await box.press("Enter")
    const { ref, ...sent } = await command()
    expect(sent).toEqual({ type: "prompt", sessionID: "second", text: "go on" })
    agent.send({ type: "result", ref })
    await until(async () => (await box.inputValue()) === "")
  })
})
