import { statSync } from "node:fs"
import { setTimeout as sleep } from "node:timers/promises"
import type { CDPSession, Page } from "playwright-core"
import { reachHub } from "../../src/plugins/pets/hub/launch.ts"
import { browser, client, paired, site, type TestClient } from "../../test/pets/stage.ts"
import { petOn } from "../../test/pets/web-page.ts"
import { elapsedMs, median, type Row } from "../measure.ts"

const SESSIONS = 100
const CHANGES = 60
const LATENCY_MS = 50
const SCRIPT_BYTES = 15_000
// So that a change does not queue behind the painting of the one before.
const SETTLE_MS = 100
const IDLE_MS = 2_000
const ANSWER = "An answer of the usual length. ".repeat(60)
const NEXT_FRAME_AFTER_CHANGE = `function () {
  globalThis.changed = new Promise((resolve) => {
    const observer = new MutationObserver(() => (observer.disconnect(), requestAnimationFrame(resolve)))
    observer.observe(this, { subtree: true, attributeFilter: ["data-state"] })
  })
}`

/** From the agent's message to the next frame after the change. The debugger reaches into a closed shadow root. */
async function latency(what: string, page: Page, agent: TestClient): Promise<Row> {
  const devtools = await page.context().newCDPSession(page)
  const { result } = await devtools.send("Runtime.evaluate", { expression: 'document.querySelector("plugspan-pets")' })
  const { node } = await devtools.send("DOM.describeNode", { objectId: result.objectId, pierce: true })
  const { object } = await devtools.send("DOM.resolveNode", { backendNodeId: node.shadowRoots?.[0]?.backendNodeId })
  const times: number[] = []
  for (let change = 0; change < CHANGES; change++) {
    await sleep(SETTLE_MS)
    await devtools.send("Runtime.callFunctionOn", {
      objectId: object.objectId,
      functionDeclaration: NEXT_FRAME_AFTER_CHANGE,
    })
    times.push(
      await elapsedMs(() => {
        agent.report({ id: "0", state: change % 2 ? "thinking" : "waiting", answer: ANSWER })
        return devtools.send("Runtime.evaluate", { expression: "changed", awaitPromise: true })
      }),
    )
  }
  const slow = times.toSorted((a, b) => a - b)[Math.floor(CHANGES * 0.95)] ?? Number.NaN
  return {
    what: `a change reaches ${what}, with ${SESSIONS} sessions`,
    measured: `median ${median(times).toFixed(1)} ms, 95th percentile ${slow.toFixed(1)} ms`,
    limit: `at most ${LATENCY_MS} ms`,
    holds: slow <= LATENCY_MS,
  }
}

async function idleWork(when: string, devtools: CDPSession): Promise<Row> {
  async function busyMs(): Promise<number> {
    const { metrics } = await devtools.send("Performance.getMetrics")
    const busy = metrics.filter(({ name }) => /^(Script|Layout|RecalcStyle)Duration$/.test(name))
    return busy.reduce((sum, { value }) => sum + value * 1000, 0)
  }
  const before = await busyMs()
  await sleep(IDLE_MS)
  const work = (await busyMs()) - before
  const measured = `${work.toFixed(2)} ms of script, style and layout in ${IDLE_MS} ms`
  return { what: `work in a page ${when}`, measured, limit: "none", holds: work === 0 }
}

export default async function measure(): Promise<Row[]> {
  const stage = await paired()
  const hub = await reachHub(stage.folder, stage.pairing, { role: "agent", onMessage() {} })
  const [chromium, web] = await Promise.all([browser(stage.folder), site("<!doctype html><p>text")])
  try {
    const { size } = statSync(`${stage.folder}/extension/content.js`)
    const limit = `at most ${SCRIPT_BYTES} bytes`
    const rows = [
      { what: "content script with its art and style", measured: `${size} bytes`, limit, holds: size <= SCRIPT_BYTES },
    ]
    const page = await chromium.newPage()
    const devtools = await chromium.newCDPSession(page)
    await devtools.send("Performance.enable")
    await page.goto(web.url)
    await page.screenshot()
    rows.push(await idleWork("before the first pet", devtools))

    const agent = await client(stage.pairing, "agent")
    for (let id = 0; id < SESSIONS; id++)
      agent.report({ id: String(id), answer: ANSWER, directory: `/project-${id % 10}` })
    for (const [what, url] of Object.entries({ "the local page": stage.pageUrl, "a web page": web.url })) {
      await page.goto(url)
      await petOn(page, "94 more")
      rows.push(await latency(what, page, agent))
    }

    agent.close()
    await page.waitForSelector("plugspan-pets", { state: "detached" })
    await page.screenshot()
    return [...rows, await idleWork("after the last pet", devtools)]
  } finally {
    await chromium.close()
    web.close()
    hub.close()
    stage.remove()
  }
}
