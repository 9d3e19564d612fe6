// The pets on a web page are in a closed shadow root, so tests see them as a screen reader does.
import type { Locator, Page } from "playwright-core"
import { until } from "../../src/testing/until.ts"

export interface SeenPet {
  label: string
  x: number
  y: number
}

export async function petsOn(page: Page): Promise<SeenPet[]> {
  const devtools = await page.context().newCDPSession(page)
  const { nodes } = await devtools.send("Accessibility.getFullAXTree")
  const pets = nodes
    .filter(({ role, name }) => role?.value === "button" && /: |more$/.test(name?.value))
    .map(async ({ name, backendDOMNodeId: backendNodeId }) => {
      const { border, width, height } = (await devtools.send("DOM.getBoxModel", { backendNodeId })).model
      return { label: name!.value, x: border[0]! + width / 2, y: border[1]! + height - 20 }
    })
  const seen = await Promise.allSettled(pets)
  await devtools.detach()
  return seen.flatMap((pet) => (pet.status === "fulfilled" ? [pet.value] : []))
}

export function petOn(page: Page, words: string): Promise<SeenPet> {
  return until(async () => (await petsOn(page)).find(({ label }) => label.endsWith(words)))
}

/** Clicks the pet that waits, which stands still, and returns the window that opens. */
export async function openWaitingPet(page: Page): Promise<Page> {
  const { x, y } = await petOn(page, "Your Turn")
  const [opened] = await Promise.all([page.context().waitForEvent("page"), page.mouse.click(x, y)])
  return opened
}

export function button(page: Page, name: string): Locator {
  return page.getByRole("main").getByRole("button", { name, exact: true })
}
